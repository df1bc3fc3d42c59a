//! What a player holds, with every promise about it checked as the records arrive.

use std::collections::HashMap;
use std::ops::RangeInclusive;

/// The sections that a player has been sent. A record that breaks the protocol is a panic.
pub struct View {
    /// The payload of each section that is held. It is empty for one that is unavailable.
    pub sections: HashMap<[i32; 3], Vec<u8>>,
    /// Every section that has arrived, in order.
    pub arrivals: Vec<[i32; 3]>,
    /// Every block that has changed, in order.
    pub edits: Vec<([i32; 3], String)>,
    /// The reason for each unavailable section.
    pub reasons: Vec<String>,
    /// The centre, radius and completed squared distance of the last cursor.
    pub cursor: Option<([i32; 3], i32, i32)>,
    heights: RangeInclusive<i32>,
}

impl View {
    pub(super) fn new(heights: RangeInclusive<i32>) -> Self {
        let (sections, arrivals, edits, reasons) = Default::default();
        Self { sections, arrivals, edits, reasons, cursor: None, heights }
    }

    /// Whether exactly the sections within `radius` of `center` are held.
    pub fn is_complete(&self, center: [i32; 3], radius: i32) -> bool {
        self.cursor == Some((center, radius, radius * radius))
    }

    pub(super) fn apply(&mut self, message: &[u8]) {
        let mut input = Input(message);
        while !input.0.is_empty() {
            let (kind, position) = (input.take(1)[0], [(); 3].map(|()| input.int()));
            let length = input.int() as usize;
            let mut payload = Input(input.take(length));
            match kind {
                1 => self.add(position, payload.0),
                2 => assert!(self.sections.remove(&position).is_some(), "{position:?} was never sent"),
                3 => self.edits.push((position, payload.state())),
                4 => self.check_cursor(position, payload.int(), payload.int()),
                5 => {
                    self.add(position, &[]);
                    self.reasons.push(String::from_utf8(payload.0.into()).unwrap());
                }
                _ => panic!("a record of kind {kind}"),
            }
        }
    }

    fn add(&mut self, section: [i32; 3], payload: &[u8]) {
        assert!(self.heights.contains(&section[1]), "{section:?} lies outside the world");
        assert!(self.sections.insert(section, payload.into()).is_none(), "{section:?} was sent twice");
        self.arrivals.push(section);
    }

    fn check_cursor(&mut self, center: [i32; 3], radius: i32, completed: i32) {
        let mut held = 0;
        for section in self.sections.keys() {
            let dist_sq: i32 = (0..3).map(|axis| (section[axis] - center[axis]).pow(2)).sum();
            assert!(dist_sq <= radius * radius, "{section:?} was not unloaded");
            held += usize::from(dist_sq <= completed);
        }
        let layers = self.heights.clone().map(|y| completed - (y - center[1]).pow(2));
        let rows = layers.flat_map(|left| (-radius..=radius).map(move |x| left - x * x));
        let promised: usize = rows.filter_map(i32::checked_isqrt).map(|half| 2 * half as usize + 1).sum();
        assert_eq!(held, promised, "sections are missing around {center:?}");
        self.cursor = Some((center, radius, completed));
    }
}

/// The state of each block in a section's payload, y fastest, then x, then z.
pub fn section_blocks(payload: &[u8]) -> Vec<String> {
    let mut input = Input(payload);
    let palette: Vec<_> = (0..input.varint()).map(|_| input.state()).collect();
    let mut blocks = Vec::new();
    while !input.0.is_empty() {
        blocks.resize(blocks.len() + input.varint(), palette[input.varint()].clone());
    }
    blocks
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, length: usize) -> &'a [u8] {
        self.0.split_off(..length).expect("a record ends too early")
    }

    fn int(&mut self) -> i32 {
        i32::from_le_bytes(self.take(4).try_into().unwrap())
    }

    fn varint(&mut self) -> usize {
        let byte = usize::from(self.take(1)[0]);
        if byte < 0x80 { byte } else { byte - 0x80 + (self.varint() << 7) }
    }

    fn state(&mut self) -> String {
        let _shape_and_color = self.take(4);
        let length = self.varint();
        String::from_utf8(self.take(length).into()).unwrap()
    }
}

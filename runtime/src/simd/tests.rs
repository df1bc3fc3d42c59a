//! The primitives on masks and whole vectors, against their definitions. The noise's tests cover the rest.

use std::array::from_fn;
use std::fmt::Debug;

use super::{Isa, Job, Simd};
use crate::lanes::{Element, LANES, Lanes};

struct CheckPrimitives;

impl Job for CheckPrimitives {
    type Output = ();

    fn run<I: Isa>(self, isa: I) {
        check::<I, i32>(isa);
        check::<I, f32>(isa);
        check::<I, f64>(isa);
    }
}

fn check<I: Isa, T: Element + Debug>(isa: I) {
    let rows: [Lanes<T>; LANES] = from_fn(|row| from_fn(|lane| T::narrow((row * LANES + lane) as f64)));
    let single_lanes = (0..LANES).map(|lane| 1 << lane);
    for word in single_lanes.chain([0, u16::MAX, 0x5AC3, 0xF00E]) {
        let holds = |lane: usize| word >> lane & 1 != 0;
        assert_eq!(isa.bits::<T>(holds), word);
        let expected: Lanes<T> = from_fn(|lane| if holds(lane) { rows[1][lane] } else { rows[2][lane] });
        assert_eq!(isa.blend(word, rows[1], rows[2]), expected, "{word:#x}");
    }
    let mut columns = [[T::default(); LANES]; LANES];
    isa.transpose(&rows, &mut columns);
    assert_eq!(columns, from_fn(|lane| from_fn(|row| rows[row][lane])));
}

#[test]
fn every_instruction_set_has_the_same_primitives() {
    for simd in Simd::variants() {
        simd.run(CheckPrimitives);
    }
    #[cfg(target_arch = "x86_64")]
    super::model::with_each(|_| Simd::SCALAR.run(CheckPrimitives));
}

//! Keeps new worlds from getting ids that a reader could not tell apart. Stored worlds are never held to this.

use std::ops::RangeInclusive;

/// What draws nothing: Unicode's default ignorable code points, the blank Braille pattern and the marks of
/// annotation.
const INVISIBLE: [RangeInclusive<char>; 18] = [
    '\u{ad}'..='\u{ad}',
    '\u{34f}'..='\u{34f}',
    '\u{61c}'..='\u{61c}',
    '\u{115f}'..='\u{1160}',
    '\u{17b4}'..='\u{17b5}',
    '\u{180b}'..='\u{180f}',
    '\u{200b}'..='\u{200f}',
    '\u{2028}'..='\u{202e}',
    '\u{2060}'..='\u{206f}',
    '\u{2800}'..='\u{2800}',
    '\u{3164}'..='\u{3164}',
    '\u{fe00}'..='\u{fe0f}',
    '\u{feff}'..='\u{feff}',
    '\u{ffa0}'..='\u{ffa0}',
    '\u{fff0}'..='\u{fffc}',
    '\u{1bca0}'..='\u{1bca3}',
    '\u{1d173}'..='\u{1d17a}',
    '\u{e0000}'..='\u{e0fff}',
];

/// The invisible characters that shape their neighbours in emoji, and in scripts such as Persian: the non-joiner,
/// the joiner, and the selectors of text and of emoji.
const SHAPING: [char; 4] = ['\u{200c}', '\u{200d}', '\u{fe0e}', '\u{fe0f}'];

/// Refuses an id that has a part which nobody would see.
pub fn check_visible(id: &str) -> Result<(), String> {
    if id.split(char::is_whitespace).any(str::is_empty) {
        return Err("a world's id must not start or end with a space, or have two in a row".into());
    }
    let mut can_be_shaped = false;
    for character in id.chars() {
        if !is_invisible(character) {
            can_be_shaped = !character.is_ascii() && !character.is_whitespace();
        } else if !(can_be_shaped && SHAPING.contains(&character)) {
            let code = u32::from(character);
            return Err(format!("a world's id must not have the invisible character U+{code:04X}"));
        }
    }
    Ok(())
}

/// Whether two ids differ at most in spacing, in invisible characters, and in letters that Unicode lists as
/// confusable, such as the Latin and the Cyrillic `a`.
pub fn look_alike(first: &str, second: &str) -> bool {
    appearance(first) == appearance(second)
}

fn appearance(id: &str) -> Vec<String> {
    let visible = id.replace(is_invisible, "");
    visible.split_whitespace().map(|word| unicode_security::skeleton(word).collect()).collect()
}

fn is_invisible(character: char) -> bool {
    INVISIBLE.iter().any(|range| range.contains(&character))
}

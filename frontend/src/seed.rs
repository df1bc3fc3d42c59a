//! World seeds.

/// The zero of each run of ten decimal digits that Java reads in a number. It takes one UTF-16 unit at a
/// time, so the digits of other planes do not count.
const ZEROS: [u16; 37] = [
    0x0030, 0x0660, 0x06f0, 0x07c0, 0x0966, 0x09e6, 0x0a66, 0x0ae6, 0x0b66, 0x0be6, 0x0c66, 0x0ce6, 0x0d66,
    0x0de6, 0x0e50, 0x0ed0, 0x0f20, 0x1040, 0x1090, 0x17e0, 0x1810, 0x1946, 0x19d0, 0x1a80, 0x1a90, 0x1b50,
    0x1bb0, 0x1c40, 0x1c50, 0xa620, 0xa8d0, 0xa900, 0xa9d0, 0xa9f0, 0xaa50, 0xabf0, 0xff10,
];

/// The seed that the game makes of `text`. Blank text has none: the game picks one at random.
pub fn parse_seed(text: &str) -> Option<i64> {
    let text = text.trim_matches(|c| c <= ' ');
    let hash =
        || text.encode_utf16().fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let number = text.chars().map(latin_digit).collect::<String>().parse();
    (!text.is_empty()).then(|| number.unwrap_or_else(|_| hash().into()))
}

fn latin_digit(c: char) -> char {
    let digit = |&zero: &u16| char::from_digit(u32::from(c).checked_sub(zero.into())?, 10);
    ZEROS.iter().find_map(digit).unwrap_or(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_becomes_the_games_seed() {
        for (text, seed) in [
            ("0", 0),
            ("+7", 7),
            (" 007\r\n", 7),
            ("-9223372036854775808", i64::MIN),
            ("9223372036854775808", -1773151197),
            ("1.5", 48568),
            ("0x10", 1546855),
            ("-", 45),
            ("hello", 99162322),
            ("Hello", 69609650),
            ("hello world", 1794106052),
            ("\u{1f30d}", 1773137),
            ("\u{664}\u{662}", 42),
            ("-\u{ff14}2", -42),
            ("\u{a0}42", 155422),
        ] {
            assert_eq!(parse_seed(text), Some(seed), "{text:?}");
        }
        assert_eq!([parse_seed(""), parse_seed(" \t\0")], [None, None]);
    }
}

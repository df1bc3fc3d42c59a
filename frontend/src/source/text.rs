//! Text as editors save it.

/// How a file's bytes stood for its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8, with or without a byte-order mark.
    Utf8,
    /// UTF-16 in either byte order, with or without a mark.
    Utf16,
    /// UTF-32 in either byte order, with or without a mark.
    Utf32,
    /// Something else, such as a Windows code page. Bytes that are not UTF-8 became U+FFFD.
    Other,
}

/// Decodes a text file and drops its byte-order marks. Line endings stay as they are.
pub fn decode(bytes: &[u8]) -> (String, Encoding) {
    // Without a mark, the zero bytes of a first character in ASCII give the encoding away.
    let (mut text, encoding) = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => {
            (utf32(bytes, u32::from_le_bytes), Encoding::Utf32)
        }
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => {
            (utf32(bytes, u32::from_be_bytes), Encoding::Utf32)
        }
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => (utf16(bytes, u16::from_le_bytes), Encoding::Utf16),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => (utf16(bytes, u16::from_be_bytes), Encoding::Utf16),
        _ => match str::from_utf8(bytes) {
            Ok(text) => (text.to_owned(), Encoding::Utf8),
            Err(_) => (String::from_utf8_lossy(bytes).into_owned(), Encoding::Other),
        },
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    (text, encoding)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    char::decode_utf16(units(bytes, unit)).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    units(bytes, unit).map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Bytes that are left over count as U+FFFD, so that a file cut short does not pass for a shorter one. A line
/// break that a tool appended as one byte stays what it is.
fn units<const N: usize, T: From<u16>>(bytes: &[u8], unit: fn([u8; N]) -> T) -> impl Iterator<Item = T> {
    let (whole, rest) = bytes.as_chunks();
    let rest = rest.first().map(|&byte| if byte.is_ascii_whitespace() { byte.into() } else { 0xfffd });
    whole.iter().copied().map(unit).chain(rest.map(T::from))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for text in ["7", "{\"é\": \"\u{1f30d}\"}\r\n"] {
            for marked in [text.to_owned(), format!("\u{feff}{text}"), format!("\u{feff}\u{feff}{text}")] {
                let units = || marked.encode_utf16();
                let chars = || marked.chars().map(u32::from);
                for (bytes, encoding) in [
                    (marked.clone().into_bytes(), Encoding::Utf8),
                    (units().flat_map(u16::to_le_bytes).collect(), Encoding::Utf16),
                    (units().flat_map(u16::to_be_bytes).collect(), Encoding::Utf16),
                    (chars().flat_map(u32::to_le_bytes).collect(), Encoding::Utf32),
                    (chars().flat_map(u32::to_be_bytes).collect(), Encoding::Utf32),
                ] {
                    assert_eq!(decode(&bytes), (text.to_owned(), encoding), "{bytes:?}");
                }
            }
        }
    }

    #[test]
    fn what_cannot_be_decoded_is_marked_and_not_dropped() {
        assert_eq!(decode(b"caf\xe9 1"), ("caf\u{fffd} 1".to_owned(), Encoding::Other));
        assert_eq!(decode(b"1\x002\x00\n").0, "12\n");
        assert_eq!(decode(b"1\x002\x003").0, "12\u{fffd}");
        assert_eq!(decode(b"1\0\0\x002\0").0, "1\u{fffd}");
        assert_eq!(decode(b""), (String::new(), Encoding::Utf8));
    }
}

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
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

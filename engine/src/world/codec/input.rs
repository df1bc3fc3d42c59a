//! The pieces that stored chunks are made of. Numbers are little-endian.

/// What is wrong with stored bytes.
pub type Damage = String;

/// A palette of up to this many entries is indexed by bytes, and a longer one by `u16`.
const BYTE_INDICES: usize = 256;

/// The bytes that are left to read.
pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Damage> {
        self.0.split_off(..length).ok_or_else(|| "it ends too early".to_owned())
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Damage> {
        self.take(N).map(|bytes| bytes.as_chunks().0[0])
    }

    /// The inverse of [`write_palette`].
    pub fn palette(&mut self) -> Result<Vec<&'a str>, Damage> {
        let entries = u16::from_le_bytes(self.array()?);
        (0..entries).map(|_| self.text()).collect()
    }

    fn text(&mut self) -> Result<&'a str, Damage> {
        let length = u32::from_le_bytes(self.array()?) as usize;
        str::from_utf8(self.take(length)?).map_err(|_| "an entry of a palette is not UTF-8".to_owned())
    }

    /// The inverse of [`write_indices`], for `count` indices.
    pub fn indices(&mut self, count: usize, palette_size: usize) -> Result<Vec<u16>, Damage> {
        Ok(match palette_size {
            1 => vec![0; count],
            ..=BYTE_INDICES => self.take(count)?.iter().map(|&index| index.into()).collect(),
            _ => self.take(2 * count)?.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
        })
    }
}

/// Appends the number of entries, and then each with its length.
pub fn write_palette<'a>(entries: impl ExactSizeIterator<Item = &'a str>, out: &mut Vec<u8>) {
    out.extend((entries.len() as u16).to_le_bytes());
    for entry in entries {
        out.extend((entry.len() as u32).to_le_bytes());
        out.extend(entry.as_bytes());
    }
}

/// Appends `indices` in the least width that their palette allows. With one entry, that is nothing.
pub fn write_indices(indices: &[u16], palette_size: usize, out: &mut Vec<u8>) {
    match palette_size {
        1 => {}
        ..=BYTE_INDICES => out.extend(indices.iter().map(|&index| index as u8)),
        _ => out.extend(indices.iter().flat_map(|index| index.to_le_bytes())),
    }
}

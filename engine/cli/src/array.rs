//! Arrays of results, as text, bare bytes or NumPy files.

use std::fmt::{Display, LowerExp};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use orogen::Precision;

use crate::output::{self, names};

/// A number that an array can hold.
pub trait Element: Copy {
    /// NumPy's name for the type.
    const DTYPE: &str;

    /// The little-endian bytes.
    fn bytes(self) -> impl AsRef<[u8]>;

    /// The shortest decimal that reads back exactly.
    fn decimal(self) -> impl Display;
}

macro_rules! elements {
    ($($type:ty: $dtype:literal, $decimal:path;)*) => {$(
        impl Element for $type {
            const DTYPE: &str = $dtype;

            fn bytes(self) -> impl AsRef<[u8]> {
                self.to_le_bytes()
            }

            fn decimal(self) -> impl Display {
                $decimal(self)
            }
        }
    )*};
}

elements! {
    f32: "<f4", shortest;
    f64: "<f8", shortest;
    i32: "<i4", std::convert::identity;
    u16: "<u2", std::convert::identity;
}

/// Takes an exponent only where the plain form would be padded with many zeros.
fn shortest<T: Copy + Display + LowerExp + Into<f64>>(value: T) -> impl Display {
    let size = value.into().abs();
    std::fmt::from_fn(move |f| {
        if size == 0.0 || (1e-5..1e16).contains(&size) {
            write!(f, "{value}")
        } else {
            write!(f, "{value:e}")
        }
    })
}

/// A density as the shortest decimal that reads back exactly in its precision.
pub fn decimal(value: f64, precision: Precision) -> String {
    match precision {
        Precision::Single => shortest(value as f32).to_string(),
        Precision::Double => shortest(value).to_string(),
    }
}

/// The same decimal in JSON, which can hold NaN and the infinities only as strings.
pub fn json_number(value: f64, precision: Precision) -> serde_json::Value {
    let text = decimal(value, precision);
    text.parse().ok().filter(|number: &f64| number.is_finite()).map_or(text.into(), Into::into)
}

/// The options that say where an array goes.
#[derive(clap::Args)]
pub struct ArrayArgs {
    /// Write the values here: NumPy's format for a name ending in .npy, else bare little-endian values; - is
    /// standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print bit patterns in hex instead of decimals
    #[arg(long, conflicts_with = "out")]
    bits: bool,
}

impl ArrayArgs {
    /// The file, unless the values are to be printed.
    pub fn out(&self) -> Option<&Path> {
        self.out.as_deref()
    }

    /// Fails if the file plainly cannot be written.
    pub fn check(&self) -> Result<()> {
        self.out.as_deref().map_or(Ok(()), output::check_writable)
    }

    /// Writes or prints `values`. `shape` has the slowest axis first.
    pub fn write<T: Element>(&self, values: &[T], shape: &[usize]) -> Result<()> {
        if let Some(path) = &self.out {
            return write_file(path, values, shape);
        }
        output::write_stdout(|out| {
            values.iter().try_for_each(|value| {
                if !self.bits {
                    return writeln!(out, "{}", value.decimal());
                }
                value.bytes().as_ref().iter().rev().try_for_each(|byte| write!(out, "{byte:02x}"))?;
                writeln!(out)
            })
        })
    }
}

/// Writes `values` in the format that the name asks for. `shape` has the slowest axis first.
pub fn write_file<T: Element>(path: &Path, values: &[T], shape: &[usize]) -> Result<()> {
    let is_numpy = names::is_numpy(path);
    if !is_numpy {
        names::warn_unless_bare(path);
    }
    output::write_file(path, |out| {
        if is_numpy {
            write_npy_header(out, T::DTYPE, shape)?;
        }
        values.iter().try_for_each(|value| out.write_all(value.bytes().as_ref()))
    })
}

/// Version 1.0 of the format, padded so that the values start at a multiple of 64 bytes.
fn write_npy_header(out: &mut dyn Write, dtype: &str, shape: &[usize]) -> io::Result<()> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let sizes = match shape {
        [only] => format!("{only},"),
        _ => shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
    };
    let fields = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({sizes}), }}");
    let before = MAGIC.len() + size_of::<u16>();
    let length = (before + fields.len() + 1).next_multiple_of(64) - before;
    out.write_all(MAGIC)?;
    out.write_all(&(length as u16).to_le_bytes())?;
    writeln!(out, "{fields:<0$}", length - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_short_and_exact() {
        let cases = [(3.0, "3"), (-0.0, "-0"), (0.1, "0.1"), (1e-40, "1e-40"), (f32::MAX, "3.4028235e38")];
        for (value, text) in cases.into_iter().chain([(f32::NAN, "NaN"), (f32::NEG_INFINITY, "-inf")]) {
            assert_eq!(value.decimal().to_string(), text);
        }
        assert_eq!(f64::from(0.1_f32).decimal().to_string(), "0.10000000149011612");
    }
}

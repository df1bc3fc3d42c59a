//! Names of files that promise another format than the one that is written to them.

use std::path::Path;

use super::warn;

/// Formats that a user may expect of a result, each with the extensions that stand for it.
const FORMATS: [(&str, &[&str]); 7] = [
    (PNG, &["png"]),
    (NUMPY, &["npy"]),
    (
        "a picture of that kind",
        &["jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp", "avif", "svg", "exr", "tga"],
    ),
    ("a picture with a header", &["pgm", "ppm", "pnm", "pfm", "hdr"]),
    (TEXT, &["csv", "tsv", "txt", "json", "jsonl", "asc", "xyz", "obj", "html", "xml", "yaml", "yml", "md"]),
    ("an archive", &["zip", "gz", "zst", "xz", "bz2", "npz"]),
    (
        "a file of that kind",
        &["xls", "xlsx", "ods", "pdf", "parquet", "h5", "mat", "nbt", "schem", "mca", "r16"],
    ),
];

const PNG: &str = "a PNG picture";
const TEXT: &str = "text";
const NUMPY: &str = "a NumPy file";

/// What the name of `path` says that it holds, if it says anything.
pub fn promised_format(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    FORMATS.iter().find(|(_, extensions)| extensions.contains(&extension.as_str())).map(|&(name, _)| name)
}

/// Whether the name of `path` asks for NumPy's format.
pub fn is_numpy(path: &Path) -> bool {
    promised_format(path) == Some(NUMPY)
}

/// Warns if `path`, which gets a PNG picture, is named as something else.
pub fn warn_unless_png(path: &Path) {
    warn_unless(path, PNG, "end its name in .png");
}

/// Warns if `path`, which gets a table, is named as something else.
pub fn warn_unless_text(path: &Path) {
    warn_unless(path, TEXT, "end its name in .csv");
}

/// Warns if `path`, which gets bare values, is named as something else.
pub fn warn_unless_bare(path: &Path) {
    warn_unless(path, "bare little-endian values", "a name that ends in .npy gives NumPy's format");
}

fn warn_unless(path: &Path, written: &str, advice: &str) {
    if let Some(promised) = promised_format(path).filter(|&promised| promised != written) {
        warn(format_args!("{} gets {written}, not {promised}; {advice}", path.display()));
    }
}

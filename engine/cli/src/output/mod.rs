//! Where results and messages go.

pub mod names;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, bail};
use orogen::Diagnostic;

/// Writes results to standard output. Unlike `println!`, a closed pipe is an error and not a panic.
pub fn write_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    buffered(io::stdout().lock(), write).context("cannot write to standard output")
}

/// Writes one line to standard output.
pub fn print(line: impl Display) -> Result<()> {
    write_stdout(|out| writeln!(out, "{line}"))
}

/// Prints what the array that went to `path` means: on standard output, unless the array is there.
pub fn print_legend(legend: impl Display, path: &Path) -> Result<()> {
    if is_standard_stream(path) {
        note(legend);
        return Ok(());
    }
    print(legend)
}

/// The exit status of a check whose report was `printed`. A closed pipe must not turn a failure into a success.
pub fn verdict(passed: bool, printed: Result<()>) -> Result<ExitCode> {
    if passed { printed.map(|()| ExitCode::SUCCESS) } else { Ok(ExitCode::FAILURE) }
}

/// Writes one line to standard error, without its colours unless that is a terminal that wants them.
pub fn note(line: impl Display) {
    // There is nowhere left to report that this failed.
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// Writes something that is no fault, but may not be what the user meant, to standard error.
pub fn remark(message: impl Display) {
    labelled("note", AnsiColor::Cyan, message);
}

/// Writes a warning to standard error.
pub fn warn(message: impl Display) {
    labelled("warning", AnsiColor::Yellow, message);
}

/// Writes an error to standard error.
pub fn error(message: impl Display) {
    labelled("error", AnsiColor::Red, message);
}

/// Writes errors and warnings about packs to standard error.
pub fn diagnostics(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        note(format_args!("{}\n", diagnostic.to_ansi().trim_end()));
    }
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    note(format_args!("{style}{label}{style:#}: {message}"));
}

/// A count with its noun, such as `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Fails if `path` plainly cannot be written, so that a typo is reported before long work and not after it.
pub fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() {
        bail!("cannot write {}: it is a folder", path.display());
    }
    if !folder_of(path).is_dir() {
        bail!("cannot write {}: there is no folder {}", path.display(), folder_of(path).display());
    }
    Ok(())
}

/// Writes the file `path` whole or not at all. `-` is standard output.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if is_standard_stream(path) {
        return write_stdout(write);
    }
    check_writable(path)?;
    replace(path, write).with_context(|| format!("cannot write {}", path.display()))
}

/// As [`write_file`], for the bytes of a PNG picture.
pub fn write_png(path: &Path, png: &[u8]) -> Result<()> {
    names::warn_unless_png(path);
    write_file(path, |out| out.write_all(png))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe has no old contents to keep, and must not be renamed over.
        return buffered(File::create(path)?, write);
    }
    // A link keeps pointing at the new contents.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut draft = tempfile::Builder::new()
        .prefix(".orogen-")
        .make_in(folder_of(&target), |name| File::create_new(name))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    buffered(draft.as_file_mut(), write)?;
    draft.as_file().sync_data()?;
    draft.persist(target)?;
    Ok(())
}

fn buffered(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write(&mut out)?;
    out.flush()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.bin");
        fs::write(&path, "old").unwrap();
        let result = write_file(&path, |out| {
            out.write_all(&[0; 1 << 20])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(result.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

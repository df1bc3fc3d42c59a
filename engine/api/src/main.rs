//! Holds the public API of the `orogen` crate to `engine/api/listing.txt`, which may only grow.
//!
//! `.ci/api` runs this on rustdoc's JSON. With `OROGEN_BLESS=1` it adds what is new to the listing, and it never
//! takes anything out.

mod compare;
mod list;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};

use self::compare::{Changes, Listing};

fn main() -> Result<()> {
    let json_folder = PathBuf::from(env::args_os().nth(1).context("give the folder of rustdoc's JSON")?);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("listing.txt");
    let text = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let promised: Listing = text.lines().map(str::to_owned).collect();
    let current = list::public_api(&json_folder)?;

    let changes = Changes::between(&promised, &current);
    if !changes.breaking.is_empty() {
        bail!("programs that use the crate would break:\n{}", changes.breaking.join("\n"));
    }
    if changes.added.is_empty() {
        println!("the public API is as listed: {} items", current.len());
        return Ok(());
    }
    if env::var_os("OROGEN_BLESS").is_none() {
        bail!(
            "these would be public for good. If so, list them with OROGEN_BLESS=1:\n{}",
            changes.added.join("\n")
        );
    }
    let text: String = current.iter().map(|line| format!("{line}\n")).collect();
    fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))
}

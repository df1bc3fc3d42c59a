//! What a command says on standard error about the packs that it has loaded.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use orogen::inspect::unshown;
use orogen::{Diagnostic, Dimension, Options, Packs};

use crate::output;

/// Warnings shown by a command that has something else to say. `check` shows them all.
const WARNINGS_SHOWN: usize = 5;
/// The ids that a note names. `list` shows them all.
const IDS_SHOWN: usize = 5;

/// Shows the first few of `warnings` that have not been shown before.
pub fn show_warnings(warnings: &[Diagnostic]) {
    let new: Vec<_> = warnings.iter().filter(|warning| is_new(warning.to_string())).cloned().collect();
    let (shown, rest) = new.split_at(new.len().min(WARNINGS_SHOWN));
    output::diagnostics(shown);
    if !rest.is_empty() {
        output::warn(format_args!("{} more; `orogen check` lists them all", rest.len()));
    }
}

/// Names the terrain that the packs hold besides `shown`, and the options that choose it.
pub fn show_other_worlds(packs: &Packs, options: &Options, shown: Option<&Dimension>) {
    let others = unshown(packs, options, shown);
    for (what, option, ids) in [
        ("a dimension that is not shown", "--dimension", others.dimensions),
        ("a world preset that is not used", "--preset", others.presets),
        ("noise settings that are not used", "--settings", others.settings),
        ("an overlay that only a mod loader would switch on", "--overlay", others.overlays),
    ] {
        let mut choices: Vec<_> = ids.iter().take(IDS_SHOWN).map(|id| format!("`{option} {id}`")).collect();
        if ids.len() > IDS_SHOWN {
            choices.push(format!("one of {} more", ids.len() - IDS_SHOWN));
        }
        let line = format!("the packs have {what}: choose {}", choices.join(" or "));
        if !ids.is_empty() && is_new(line.clone()) {
            output::remark(line);
        }
    }
}

/// One command may load several things from the same files, and should say each thing once.
fn is_new(message: String) -> bool {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(message)
}

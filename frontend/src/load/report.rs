//! The diagnostics of one load.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::density::graph::Era;
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::json::Value;
use crate::source::pack::TOO_OLD;
use crate::version::GameVersion;

/// More errors than this end the load, and more warnings are dropped.
const MOST_DIAGNOSTICS: usize = 5_000;
/// Looking for a likely id means reading them all, so only this many messages get the search.
pub(crate) const MOST_SEARCHES: usize = 100;
/// The files in which one message is shown. The rest are only counted.
const MOST_FILES_SHOWN: usize = 100;
/// Functions kept at each end of a very long chain.
const CHAIN_ENDS: usize = 10;

/// Collects diagnostics, each once.
pub(crate) struct Report {
    pub game: GameVersion,
    /// The functions that are being parsed, from the root down.
    pub chain: Vec<Arc<str>>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// What tells the diagnostics so far from a repeat.
    seen: FxHashSet<String>,
    /// How each code and message has spread over the files.
    spreads: FxHashMap<(&'static str, String), Spread>,
    /// The searches that may still be made.
    searches: Range<usize>,
    stopped: bool,
}

/// The files that earn one message.
#[derive(Default)]
struct Spread {
    shown: FxHashSet<Option<String>>,
    counted: FxHashSet<Option<String>>,
}

impl Report {
    pub fn new(game: GameVersion) -> Self {
        Self {
            game,
            chain: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
            seen: FxHashSet::default(),
            spreads: FxHashMap::default(),
            searches: 0..MOST_SEARCHES,
            stopped: false,
        }
    }

    /// Adds a diagnostic, unless it is a repeat. A warning is said once a file.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        match diagnostic.code {
            "unregistered-type" | TOO_OLD => self.add_once(diagnostic),
            _ => self.add_in_files(diagnostic, MOST_FILES_SHOWN),
        }
    }

    /// Adds a diagnostic whose remedy is not in its file. It is shown once, with the number of files that earn it.
    pub fn add_once(&mut self, diagnostic: Diagnostic) {
        let is_known = self.spreads.contains_key(&(diagnostic.code, diagnostic.message.clone()));
        self.add_in_files(diagnostic, if is_known { 0 } else { 1 });
    }

    fn add_in_files(&mut self, mut diagnostic: Diagnostic, most_files: usize) {
        if self.stopped || !diagnostic.is_error() && self.warnings.len() > MOST_DIAGNOSTICS {
            return;
        }
        let Diagnostic { code, message, location, .. } = &diagnostic;
        let file = location.as_ref().map(|at| at.path());
        let key = if diagnostic.is_error() {
            format!("{location:?} {message}")
        } else {
            format!("{file:?} {message}")
        };
        let spread = self.spreads.entry((code, message.clone())).or_default();
        if spread.shown.len() < most_files {
            spread.shown.insert(file);
        } else if !spread.shown.contains(&file) {
            spread.counted.insert(file);
            return;
        }
        if most_files == 0 || !self.seen.insert(key) {
            return;
        }
        if diagnostic.is_error() {
            if diagnostic.chain.is_empty() {
                diagnostic.chain = self.chain_from(0);
            }
            self.errors.push(diagnostic);
            if self.errors.len() == MOST_DIAGNOSTICS {
                self.stop(Diagnostic::error("too-many", format!("stopped after {MOST_DIAGNOSTICS} errors")));
            }
        } else if self.warnings.len() < MOST_DIAGNOSTICS {
            self.warnings.push(diagnostic);
        } else {
            self.warnings
                .push(Diagnostic::warning("too-many", format!("only {MOST_DIAGNOSTICS} warnings are shown")));
        }
    }

    /// Adds an error, for a caller that has no result because of it.
    pub fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.add(error);
        None
    }

    /// Adds a last error.
    pub fn stop(&mut self, error: Diagnostic) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.errors.push(error);
        }
    }

    /// Warns of something that Orogen can read and the chosen game cannot.
    pub fn refused(&mut self, at: Value<'_>, why: &str, help: &str) {
        let message = format!("Minecraft {} would refuse this file: {why}", self.game);
        self.add(at.warning("game-refuses", message).with_help(help));
    }

    /// Runs `read` on fields that Orogen can do without. Its errors become warnings that the game would refuse them.
    pub fn as_refusals<T>(&mut self, read: impl FnOnce(&mut Self) -> T) {
        let mut strict = Self::new(self.game);
        read(&mut strict);
        for mut found in strict.finish() {
            if found.is_error() {
                found.message = format!("Minecraft {} would refuse this file: {}", self.game, found.message);
                found.code = "game-refuses";
                found.severity = Severity::Warning;
            }
            self.add(found);
        }
    }

    /// Reports that `what` belongs to the era that the game is not in.
    pub fn wrong_era<T>(&mut self, at: Value<'_>, what: &str, instead: &str) -> Option<T> {
        let (format, games) = match self.game.era() {
            Era::Modern => ("1.18.2 to 26.2", "26.2 or earlier"),
            Era::Old => ("26.3", "26.3"),
        };
        let message = format!("{what} is in the format of {format}, but the packs are read as {}", self.game);
        let port = if self.game.era() == Era::Modern { ", or rewrite it with `orogen port`" } else { "" };
        let help = format!(
            "{instead}; if the whole pack is for that format, pass the game data of {games} and its `--game`{port}"
        );
        self.fail(at.error("wrong-era", message).with_help(help))
    }

    /// The chain from its function number `start` on, with the middle left out if it is long.
    pub fn chain_from(&self, start: usize) -> Vec<String> {
        let names = |ids: &[Arc<str>]| ids.iter().map(|id| id.to_string()).collect::<Vec<_>>();
        let chain = &self.chain[start..];
        match chain.len().saturating_sub(2 * CHAIN_ENDS) {
            0 | 1 => names(chain),
            more => {
                let gap = vec![format!("({more} more)")];
                [names(&chain[..CHAIN_ENDS]), gap, names(&chain[CHAIN_ENDS + more..])].concat()
            }
        }
    }

    /// Uses up one of the searches for a likely id, if any is left.
    pub fn may_search(&mut self) -> bool {
        self.searches.next().is_some()
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn errors_mut(&mut self) -> &mut Vec<Diagnostic> {
        &mut self.errors
    }

    /// The errors, and then the warnings.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.errors.append(&mut self.warnings);
        for first in &mut self.errors {
            let spread = self.spreads.remove(&(first.code, first.message.clone())).unwrap_or_default();
            if !spread.counted.is_empty() {
                first.message += &format!(" (in {} files)", spread.shown.len() + spread.counted.len());
            }
        }
        self.errors
    }
}

//! The diagnostics of one load.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::density::graph::Era;
use crate::diagnostic::Diagnostic;
use crate::source::json::Value;
use crate::version::GameVersion;

/// More errors than this end the load, and more warnings are dropped.
const MOST_DIAGNOSTICS: usize = 5_000;
/// Looking for a likely id means reading them all, so only this many messages get the search.
pub(crate) const MOST_SEARCHES: usize = 100;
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
    stopped: bool,
}

impl Report {
    pub fn new(game: GameVersion) -> Self {
        Self {
            game,
            chain: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
            seen: FxHashSet::default(),
            stopped: false,
        }
    }

    /// Adds a diagnostic, unless it is a repeat. A warning is said once a file, and so is a mix of eras.
    pub fn add(&mut self, mut diagnostic: Diagnostic) {
        if self.stopped || !diagnostic.is_error() && self.warnings.len() > MOST_DIAGNOSTICS {
            return;
        }
        let Diagnostic { code, message, location, .. } = &diagnostic;
        let file = location.as_ref().map(|at| at.path());
        let key = match *code {
            "wrong-era" => format!("{file:?}"),
            "unregistered-type" => format!("{file:?} {message}"),
            _ if diagnostic.is_error() => format!("{location:?} {message}"),
            _ => format!("{file:?} {message}"),
        };
        if !self.seen.insert(key) {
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

    /// Reports that `what` belongs to the era that the game is not in.
    pub fn wrong_era<T>(&mut self, at: Value<'_>, what: &str, instead: &str) -> Option<T> {
        let (format, games) = match self.game.era() {
            Era::Modern => ("1.18.2 to 26.2", "26.2 or earlier"),
            Era::Old => ("26.3", "26.3"),
        };
        let message = format!("{what} is in the format of {format}, but the packs are read as {}", self.game);
        let help = format!(
            "{instead}; if the whole pack is for that format, pass the game data of {games} and its `--game`"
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

    /// Whether the next error is still worth the search for a likely id.
    pub fn may_search(&self) -> bool {
        self.errors.len() < MOST_SEARCHES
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
        self.errors
    }
}

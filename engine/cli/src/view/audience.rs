//! What the open pages show.

use std::sync::{Mutex, PoisonError};

use super::scene::Parameters;

/// A page does not say when it closes, so only this many are remembered.
const PAGES: usize = 8;

/// All that one page needs loaded.
#[derive(Clone)]
pub struct Interest {
    /// What the page calls itself.
    pub page: String,
    pub parameters: Parameters,
    /// Whether it shows finished blocks, in a cross-section or an explanation.
    pub blocks: bool,
}

/// The latest interest of each page, the most recent first.
#[derive(Default)]
pub struct Audience(Mutex<Vec<Interest>>);

impl Audience {
    pub fn note(&self, interest: Interest) {
        let mut interests = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        interests.retain(|other| other.page != interest.page);
        interests.insert(0, interest);
        interests.truncate(PAGES);
    }

    pub fn interests(&self) -> Vec<Interest> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

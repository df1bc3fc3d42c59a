//! Holds the surface of one chunk to the limit on work.

use orogen_frontend::limits::LimitExceeded;
use orogen_frontend::source::json::Place;
use orogen_runtime::Error;

pub(super) struct Budget {
    spent: u64,
    most: u64,
    /// The rule that an error names.
    rule: Place,
}

impl Budget {
    pub fn new(most: u64, rule: Place) -> Self {
        Self { spent: 0, most, rule }
    }

    /// Starts on another chunk.
    pub fn renew(&mut self) {
        self.spent = 0;
    }

    /// Counts work that is about to be done.
    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Error> {
        self.spent = self.spent.saturating_add(work);
        if self.spent > self.most { Err(self.overspent()) } else { Ok(()) }
    }

    #[cold]
    fn overspent(&self) -> Error {
        LimitExceeded::new("work_per_read", self.most, format!("the rule at {}", self.rule)).into()
    }
}

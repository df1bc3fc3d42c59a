//! Holds the carvers of one chunk to their limit.
//!
//! What is counted never depends on what a worker has kept from other chunks, so neither does an error.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use orogen_frontend::carver::Carver;
use orogen_frontend::limits::LimitExceeded;
use orogen_runtime::Error;

pub(super) struct Budget {
    spent: u64,
    most: u64,
    cancel_flag: Option<Arc<AtomicBool>>,
}

impl Budget {
    pub fn new(most: u64, cancel_flag: Option<Arc<AtomicBool>>) -> Self {
        Self { spent: 0, most, cancel_flag }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Counts work that is about to be done for `carver`: steps of a walk, or blocks to test.
    #[inline]
    pub fn spend(&mut self, work: u64, carver: &Carver) -> Result<(), Error> {
        self.spent = self.spent.saturating_add(work);
        if self.spent > self.most {
            return Err(self.overspent(carver));
        }
        self.check_cancelled()
    }

    /// Counts `work` if the limit allows it, and says whether it does.
    #[inline]
    pub fn try_spend(&mut self, work: u64) -> bool {
        let is_allowed = work <= self.most - self.spent;
        self.spent += if is_allowed { work } else { 0 };
        is_allowed
    }

    #[inline]
    pub fn check_cancelled(&self) -> Result<(), Error> {
        match self.cancel_flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            true => Err(Error::Cancelled),
            false => Ok(()),
        }
    }

    #[cold]
    fn overspent(&self, carver: &Carver) -> Error {
        LimitExceeded::new("carver_work", self.most, carver.name()).into()
    }
}

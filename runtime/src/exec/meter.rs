//! Counts the work of a read against its limits, and remembers why it stopped.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use orogen_ir::{LimitExceeded, Origin};

use super::{Env, ReadLimits};
use crate::Error;

/// The read cannot go on. Only a [`Meter`] makes one, when it has noted why.
#[derive(Debug)]
pub(crate) struct Stopped(());

/// What any part of a read gives.
pub(crate) type Outcome<T = ()> = Result<T, Stopped>;

/// What a panic was raised with.
pub(crate) type Payload = Box<dyn Any + Send>;

/// Why a read stopped.
pub(super) enum Fault {
    /// What came from `origin` went past the limit `name`.
    Limit {
        name: &'static str,
        value: u64,
        origin: Origin,
    },
    Cancelled,
    /// A routine or a driver panicked, which is a bug in Orogen.
    Panic(Payload),
    /// A host's function panicked. Generated code cannot be unwound, so the panic goes on after the read.
    HostPanic(Payload),
}

impl Fault {
    /// The error for the read's caller. `describe` names what a part of the kernel came from.
    pub fn report(self, describe: impl FnOnce(Origin) -> String) -> Error {
        match self {
            Self::Limit { name, value, origin } => LimitExceeded::new(name, value, describe(origin)).into(),
            Self::Cancelled => Error::Cancelled,
            Self::Panic(payload) => Error::of_panic(&*payload),
            Self::HostPanic(payload) => std::panic::resume_unwind(payload),
        }
    }
}

pub(crate) struct Meter<'a> {
    pub(super) limits: &'a ReadLimits,
    cancel: Option<&'a AtomicBool>,
    /// What the whole kernel came from.
    origin: Origin,
    work: u64,
    /// The work of the outermost scan that is under way.
    pub scan_work: Option<u64>,
    /// The first fault. It is boxed to keep a frame quick to make.
    pub(super) fault: Option<Box<Fault>>,
}

impl<'a> Meter<'a> {
    #[inline(always)]
    pub(super) fn new(env: &Env<'a>, origin: Origin) -> Self {
        Self { limits: env.limits, cancel: env.cancel, origin, work: 0, scan_work: None, fault: None }
    }

    /// Whether the read may go on.
    #[inline(always)]
    pub fn status(&self) -> Outcome {
        if self.fault.is_none() { Ok(()) } else { Err(Stopped(())) }
    }

    /// Counts some work that is about to be done, and looks at the cancellation flag.
    #[inline]
    pub fn charge(&mut self, work: u64) -> Outcome {
        self.work = self.work.saturating_add(work);
        if self.work > self.limits.work_per_read {
            return Err(self.exceed("work_per_read", self.limits.work_per_read, self.origin));
        }
        if self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(self.stop(Fault::Cancelled));
        }
        Ok(())
    }

    /// Counts one step of the scan that came from `origin`, as a part of the outermost scan.
    #[inline]
    pub fn charge_scan(&mut self, cost: u64, origin: Origin) -> Outcome {
        let work = self.scan_work.get_or_insert(0);
        *work += cost;
        if *work > self.limits.work_per_sample {
            return Err(self.exceed("work_per_sample", self.limits.work_per_sample, origin));
        }
        Ok(())
    }

    /// Counts what follows as a read of its own.
    pub fn restart(&mut self) {
        self.work = 0;
    }

    /// Stops the read because what came from `origin` went past the limit `name`, which is `value`.
    #[cold]
    pub fn exceed(&mut self, name: &'static str, value: u64, origin: Origin) -> Stopped {
        self.stop(Fault::Limit { name, value, origin })
    }

    /// Runs code that is not the runtime's own. A panic in it stops the read, and then goes on.
    #[inline(always)]
    pub fn call_host<R>(&mut self, host: impl FnOnce() -> R) -> Outcome<R> {
        catch_unwind(AssertUnwindSafe(host)).map_err(|payload| self.stop(Fault::HostPanic(payload)))
    }

    #[cold]
    pub(super) fn stop(&mut self, fault: Fault) -> Stopped {
        self.fault.get_or_insert_with(|| Box::new(fault));
        Stopped(())
    }
}

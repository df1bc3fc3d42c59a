//! Running work without the interpreter's lock, and stopping it at Ctrl-C.
//!
//! Python hears signals only on its main thread, and only when that asks. So work that may be long runs on a pool,
//! while the caller waits and asks. That hand-over would be a large part of a small query, so one of those runs on
//! the caller's thread if the last of its kind was brief.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use orogen::{Error, LimitExceeded};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::exception;

/// How long Ctrl-C may go unheard.
const MOMENT: Duration = Duration::from_millis(50);

/// The stack of a process's main thread on most systems, which is where the command line loads and compiles.
const STACK_SIZE: usize = 8 << 20;

/// Is raised when nobody waits for the work any more. Work on the caller's thread has none.
pub type CancelFlag = Option<Arc<AtomicBool>>;

/// Whether the last small query of some kind was brief. That depends on the packs, so it is measured.
#[derive(Clone, Default)]
pub struct Pace(Arc<AtomicBool>);

impl Pace {
    /// Runs `work`. If `is_small`, it must not use rayon.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        is_small: bool,
        work: impl FnOnce(CancelFlag) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        if !is_small {
            return run(py, work);
        }
        let start = Instant::now();
        let result = if self.0.load(Ordering::Relaxed) {
            py.detach(|| contain(|| work(None))).map_err(|error| exception(py, &error))
        } else {
            run(py, work)
        };
        self.0.store(result.is_ok() && start.elapsed() < MOMENT, Ordering::Relaxed);
        result
    }
}

/// Runs `work` on the pool. If a signal's handler raises an exception, the work is cancelled and left to end by itself.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(CancelFlag) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let flag = Arc::new(AtomicBool::new(false));
    let cancel_flag = Some(Arc::clone(&flag));
    let (sender, mut receiver) = mpsc::channel();
    let pool = pool().map_err(|error| exception(py, &error))?;
    // Sending fails only if the caller has left.
    pool.spawn(move || drop(sender.send(contain(|| work(cancel_flag)))));
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(MOMENT)) {
            Ok(result) => return result.map_err(|error| exception(py, &error)),
            Err(RecvTimeoutError::Disconnected) => {
                unreachable!("the work sends its result, even after a panic")
            }
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| flag.store(true, Ordering::Relaxed))?;
            }
        }
    }
}

/// Turns a panic into an error. The workers that `work` held are dropped with it.
fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Error::Internal(text.unwrap_or("a panic").to_owned()).into())
    })
}

struct Threads {
    /// 0 stands for all cores.
    count: usize,
    /// With the id of the process that started it.
    pool: Option<(u32, Arc<ThreadPool>)>,
}

static THREADS: Mutex<Threads> = Mutex::new(Threads { count: 0, pool: None });

/// The state of this process. The child of a `fork` inherits its parent's pool, but none of the threads.
fn threads() -> MutexGuard<'static, Threads> {
    let mut threads = lock(&THREADS);
    // Dropping that pool would take locks that its threads may have held.
    std::mem::forget(threads.pool.take_if(|(process, _)| *process != std::process::id()));
    threads
}

fn pool() -> Result<Arc<ThreadPool>> {
    let mut threads = threads();
    if let Some((_, pool)) = &threads.pool {
        return Ok(Arc::clone(pool));
    }
    let builder = ThreadPoolBuilder::new().num_threads(threads.count).stack_size(STACK_SIZE);
    let pool = Arc::new(builder.build().context("cannot start the threads")?);
    threads.pool = Some((std::process::id(), Arc::clone(&pool)));
    Ok(pool)
}

/// Sets the size of the pool for later work. 0 stands for all cores.
#[pyfunction]
pub fn set_threads(count: usize) {
    *threads() = Threads { count, pool: None };
}

/// A worker that is kept between queries, so that they share its noise tables and its warm caches.
pub struct Spare<W>(Mutex<Option<W>>);

impl<W> Default for Spare<W> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<W> Spare<W> {
    /// Lends the worker to `work`, or a new one from `make` if there is none or another thread has it.
    pub fn lend<T>(&self, make: impl FnOnce() -> W, work: impl FnOnce(&mut W) -> Result<T>) -> Result<T> {
        let spare = lock(&self.0).take();
        let mut worker = spare.unwrap_or_else(make);
        let result = work(&mut worker);
        *lock(&self.0) = Some(worker);
        result
    }
}

/// What these locks guard is valid at every step, so a panic elsewhere does not spoil it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Room for `length` results, unless that is more than `volume_size`, the limit of that name.
pub fn buffer<T: Clone + Default>(length: usize, volume_size: u64) -> Result<Vec<T>> {
    if length as u64 > volume_size {
        let passed = LimitExceeded::new("volume_size", volume_size, format!("a request for {length} values"));
        return Err(Error::Limit(passed).into());
    }
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(length)?;
    buffer.resize(length, T::default());
    Ok(buffer)
}

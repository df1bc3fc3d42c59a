//! A back end that measures which of a graph's nodes the time goes to.
//!
//! It runs kernels as the interpreter does, with the same pruning, caches and routines, and reads the clock whenever the
//! work passes from one node's instructions to another's.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use cranelift_entity::{EntityRef, PrimaryMap};
use orogen_ir::{Origin, StageId};

use crate::backend::{Code, CompileError, Compiler, Listing};
use crate::exec::{Frame, Interpreter, ScalarInst};
use crate::plan::{Plan, Step};

/// The account of all that is done outside a node's instructions. Each node's is its index plus one.
const ELSEWHERE: usize = 0;

/// Seconds, by what they were spent on.
#[derive(Clone, Debug, Default)]
pub struct Times {
    /// By the index of each [`Origin`], without the stages that its instructions wait for.
    pub by_origin: Vec<f64>,
    /// The rest: what the caller does between reads, and kernels that come from no node.
    pub elsewhere: f64,
}

/// The back end. Its clones share one clock, so only one thread at a time should run its kernels.
#[derive(Clone)]
pub struct Stopwatch(Arc<Clock>);

struct Clock {
    /// The account that time is running on. It is read without the lock.
    current: AtomicUsize,
    ledger: Mutex<Ledger>,
}

struct Ledger {
    last_reading: Instant,
    accounts: Vec<Account>,
}

#[derive(Clone, Copy, Default)]
struct Account {
    nanoseconds: u64,
    /// How often the clock was read for it.
    readings: u64,
}

impl Default for Stopwatch {
    fn default() -> Self {
        let ledger = Ledger { last_reading: Instant::now(), accounts: Vec::new() };
        Self(Arc::new(Clock { current: ELSEWHERE.into(), ledger: Mutex::new(ledger) }))
    }
}

impl Stopwatch {
    /// Runs `work`, and says where its time went. What the readings themselves took is left out.
    pub fn time<T>(&self, work: impl FnOnce() -> T) -> (T, Times) {
        let reading = self.0.cost_of_a_reading();
        self.0.take();
        let result = work();
        let seconds = |account: Account| {
            (account.nanoseconds as f64 - reading * account.readings as f64).max(0.0) / 1e9
        };
        let mut all = self.0.take().into_iter().map(seconds);
        (result, Times { elsewhere: all.next().unwrap_or_default(), by_origin: all.collect() })
    }
}

impl Clock {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn switch_to(&self, account: usize) {
        if self.current.load(Relaxed) != account {
            self.read(account);
        }
    }

    /// Gives the time since the last reading to the current account, and goes on with `next`.
    #[inline(never)]
    fn read(&self, next: usize) {
        let mut ledger = self.ledger();
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut ledger.last_reading, now);
        let current = self.current.load(Relaxed);
        self.current.store(next, Relaxed);
        if ledger.accounts.len() <= current {
            ledger.accounts.resize(current + 1, Account::default());
        }
        ledger.accounts[current].nanoseconds += elapsed.as_nanos() as u64;
        ledger.accounts[current].readings += 1;
    }

    /// The accounts, which start again from nothing.
    fn take(&self) -> Vec<Account> {
        self.read(ELSEWHERE);
        std::mem::take(&mut self.ledger().accounts)
    }

    /// In nanoseconds. It is the least of a few short trials, since the thread may be paused in any.
    fn cost_of_a_reading(&self) -> f64 {
        const TRIALS: usize = 8;
        const READINGS: usize = 500;
        let trial = |_| {
            self.take();
            (0..READINGS).for_each(|_| self.read(ELSEWHERE));
            let account = self.take()[ELSEWHERE];
            account.nanoseconds as f64 / account.readings as f64
        };
        (0..TRIALS).map(trial).fold(f64::INFINITY, f64::min)
    }
}

impl Compiler for Stopwatch {
    fn compile(&self, plan: &Arc<Plan>) -> Result<Box<dyn Code>, CompileError> {
        let stage = |id: StageId| {
            let origins = &plan.kernel().stages[id].origins;
            let account = |step: &Step| {
                let value = match *step {
                    Step::Run(ref site) => site.value,
                    Step::Test { condition, .. } | Step::Narrow { condition, .. } => condition,
                };
                origins[value].map_or(ELSEWHERE, |origin: Origin| origin.index() + 1)
            };
            let layout = plan.stage(id);
            TimedStage {
                tape: Interpreter::tape(layout),
                accounts: layout.steps.iter().map(account).collect(),
            }
        };
        Ok(Box::new(Timed {
            clock: self.0.clone(),
            stages: plan.kernel().stages.keys().map(stage).collect(),
        }))
    }

    fn listing(&self, plan: &Arc<Plan>, listing: Listing) -> Result<String, CompileError> {
        Interpreter.listing(plan, listing)
    }
}

struct Timed {
    clock: Arc<Clock>,
    stages: PrimaryMap<StageId, TimedStage>,
}

struct TimedStage {
    tape: Box<[ScalarInst]>,
    /// The account of each step.
    accounts: Box<[usize]>,
}

impl Code for Timed {
    fn run(&self, stage: StageId, frame: &mut Frame<'_>, vectors: usize) {
        let TimedStage { tape, accounts } = &self.stages[stage];
        let caller = self.clock.current.load(Relaxed);
        let before = |step: usize| self.clock.switch_to(accounts.get(step).copied().unwrap_or(caller));
        Interpreter::run_tape(tape, stage, frame, vectors, before);
        self.clock.switch_to(caller);
    }
}

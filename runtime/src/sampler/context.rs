//! What belongs to one seed, and what to one worker.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use orogen_ir::{CallTarget, Callee};

use super::program::Variant;
use super::{Program, Sampler};
use crate::backend::Compiled;
use crate::exec::arena::Exclusive;
use crate::exec::{Caches, Env, Frame, Outcome, Scratch};
use crate::noise::Tables;
use crate::{Error, Hooks, Query, Tally};

/// A program's noise tables for one seed. `Send + Sync` and cheap to clone.
#[derive(Clone)]
pub struct Seeded {
    program: Program,
    tables: Arc<Tables>,
}

/// One worker's seed, hooks, caches and scratch, good for every sampler of its program.
///
/// `Send + Sync`: only a unique reference reaches the scratch.
pub struct Context {
    seeded: Seeded,
    hooks: Hooks,
    /// What kernels are chosen by.
    variant: Variant,
    cancel: Option<Arc<AtomicBool>>,
    caches: Caches,
    /// The kernels that this context has run, for each function.
    bindings: Vec<Vec<Binding>>,
}

struct Binding {
    query: Query,
    /// The last variant that it served. Several can share a kernel, if it reads few hooks.
    variant: Variant,
    compiled: Arc<Compiled>,
    /// Whether the kernel calls a hook.
    hooked: bool,
    scratch: Exclusive<Scratch>,
}

impl Seeded {
    pub(super) fn new(program: Program, seed: i64) -> Self {
        Self { tables: Arc::new(Tables::new(program.graph(), seed)), program }
    }

    /// The world's seed.
    pub fn seed(&self) -> i64 {
        self.tables.seed()
    }

    /// The noises' tables.
    pub fn tables(&self) -> &Arc<Tables> {
        &self.tables
    }

    /// A context with caches on and no hooks.
    pub fn context(&self) -> Context {
        Context {
            seeded: self.clone(),
            hooks: Hooks::default(),
            variant: Variant::default(),
            cancel: None,
            caches: Caches::default(),
            bindings: Vec::new(),
        }
    }
}

impl Context {
    /// The world's seed.
    pub fn seed(&self) -> i64 {
        self.seeded.seed()
    }

    /// Turns caches on or off. No value depends on it.
    pub fn set_caches(&mut self, enabled: bool) {
        self.variant.caches = enabled;
    }

    /// Its hooks.
    pub fn hooks(&self) -> &Hooks {
        &self.hooks
    }

    /// Replaces the hooks, and forgets whatever was computed from the old ones.
    pub fn set_hooks(&mut self, hooks: Hooks) {
        self.variant.hooks = hooks.present();
        self.hooks = hooks;
        self.caches.forget_hooked();
        let hooked = self.bindings.iter_mut().flatten().filter(|binding| binding.hooked);
        hooked.for_each(|binding| binding.scratch.get_mut().forget());
    }

    /// Reads fail with [`Error::Cancelled`] soon after the flag is raised, and for as long as it stays so.
    pub fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        self.cancel = flag;
    }

    /// How much of its reads of signs bounds have left to exact arithmetic.
    pub fn tally(&mut self) -> Tally {
        self.bindings.iter_mut().flatten().map(|binding| binding.scratch.get_mut().tally).sum()
    }

    #[inline]
    pub(crate) fn env(&self) -> Env<'_> {
        env(&self.seeded, &self.hooks, &self.cancel)
    }

    #[inline]
    pub(super) fn check(&self, sampler: &Sampler) -> Result<(), Error> {
        match Arc::ptr_eq(&self.seeded.program.0, &sampler.program.0) {
            true => Ok(()),
            false => {
                Err(Error::Request("the context was made for another program than the function".to_owned()))
            }
        }
    }

    /// Runs `driver` in a frame of the sampler's kernel for `query`.
    #[inline]
    pub(super) fn read<R>(
        &mut self,
        sampler: &Sampler,
        query: Query,
        driver: impl FnOnce(&mut Frame<'_>) -> Outcome<R>,
    ) -> Result<R, Error> {
        let function = sampler.function.index;
        let serves = |binding: &Binding| binding.query == query && binding.variant == self.variant;
        let index = match self.bindings.get(function).and_then(|bindings| bindings.iter().position(serves)) {
            Some(index) => index,
            None => self.bind(sampler, query)?,
        };
        let Binding { compiled, scratch, .. } = &mut self.bindings[function][index];
        let env = env(&self.seeded, &self.hooks, &self.cancel);
        let mut frame = Frame::new(compiled, env, scratch.get_mut(), &mut self.caches, None);
        frame.read(driver, |origin| self.seeded.program.source().graph().describe(origin.into()))
    }

    #[cold]
    fn bind(&mut self, sampler: &Sampler, query: Query) -> Result<usize, Error> {
        let variant = self.variant;
        let function = sampler.function.index;
        let compiled = sampler.compiled(query, variant)?;
        if self.bindings.len() <= function {
            self.bindings.resize_with(function + 1, Vec::new);
        }
        let bindings = &mut self.bindings[function];
        if let Some(index) = bindings.iter().position(|binding| Arc::ptr_eq(&binding.compiled, &compiled)) {
            bindings[index].variant = variant;
            return Ok(index);
        }
        let scratch = Exclusive::new(Scratch::new(&compiled.plan, &self.seeded.tables, &mut self.caches));
        let is_hook = |callee: &Callee| matches!(callee.target, CallTarget::Hook(_));
        let hooked = compiled.plan.kernel().pool.callees.values().any(is_hook);
        bindings.push(Binding { query, variant, compiled, hooked, scratch });
        Ok(bindings.len() - 1)
    }
}

#[inline]
fn env<'a>(seeded: &'a Seeded, hooks: &'a Hooks, cancel: &'a Option<Arc<AtomicBool>>) -> Env<'a> {
    Env { tables: &seeded.tables, hooks, limits: &seeded.program.0.read_limits, cancel: cancel.as_deref() }
}

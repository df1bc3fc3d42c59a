//! Runs a kernel of any language, for one set of named inputs at a time.

use std::sync::Arc;

use orogen_ir::{InputId, Kernel, Role, Type};

use crate::backend::Compiled;
use crate::error::contain;
use crate::exec::arena::Exclusive;
use crate::exec::{Caches, Env, Frame, Oracle, Scratch};
use crate::lanes::Plain;
use crate::noise::Tables;
use crate::plan::Plan;
use crate::{Compiler, Error, Hooks, Listing, ReadLimits, Simd};

/// What an error calls the kernel. Only its language knows what its parts came from.
const PLACE: &str = "a compiled rule";

/// A compiled kernel for [`Query::Point`](orogen_ir::Query::Point). `Send + Sync` and cheap to clone.
///
/// ```
/// use std::sync::Arc;
///
/// use orogen_ir::{Dag, Function, IntOp, Options, Query, Type, compile};
/// use orogen_runtime::noise::Tables;
/// use orogen_runtime::{Callable, Interpreter, ReadLimits, Simd};
///
/// let mut dag = Dag::default();
/// let depth = dag.declare_input("depth", Type::I32);
/// let value = dag.input(depth);
/// let doubled = dag.int(IntOp::Add, value, value);
/// let options = Options { query: Query::Point, prune: true, max_instructions: 100 };
/// let kernel = compile(Function::new(dag, vec![doubled]), &options)?;
///
/// let callable = Callable::with_compiler(kernel, Arc::new(Interpreter), Simd::best(), ReadLimits::NONE)?;
/// let mut runner = callable.runner(&Arc::new(Tables::without_noises(0)));
/// runner.set(depth, 21);
/// runner.run(&mut |_, _| 0)?;
/// assert_eq!(runner.result::<i32>(0), 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Callable(Arc<Shared>);

struct Shared {
    compiled: Compiled,
    compiler: Arc<dyn Compiler>,
    limits: ReadLimits,
    /// There are none.
    hooks: Hooks,
}

/// One worker's inputs and scratch for a [`Callable`].
pub struct Runner {
    callable: Callable,
    tables: Arc<Tables>,
    scratch: Exclusive<Scratch>,
    caches: Caches,
}

/// The type of an input or a result: `bool` for a mask, `u64` for bits, `i32`, `f32` or `f64`.
pub trait Scalar: Copy {
    /// Its type in the IR.
    const TYPE: Type;
    /// How a slot holds it.
    type Stored: Plain + From<Self>;

    /// The value that a slot holds.
    fn from_stored(stored: Self::Stored) -> Self;
}

macro_rules! scalars {
    ($($ty:ty: $name:ident as $stored:ty, $from:expr;)*) => {$(
        impl Scalar for $ty {
            const TYPE: Type = Type::$name;
            type Stored = $stored;

            #[inline(always)]
            fn from_stored(stored: $stored) -> Self {
                $from(stored)
            }
        }
    )*};
}

scalars! {
    bool: Mask as u8, |byte| byte != 0;
    u64: Bits as u64, std::convert::identity;
    i32: I32 as i32, std::convert::identity;
    f32: F32 as f32, std::convert::identity;
    f64: F64 as f64, std::convert::identity;
}

impl<F: FnMut(orogen_ir::AskId, u64) -> u64> Oracle for F {
    fn ask(&mut self, ask: orogen_ir::AskId, bits: u64) -> u64 {
        self(ask, bits)
    }
}

impl Callable {
    /// Plans and compiles `kernel` as a program with these options would. The reference back end has no kernels,
    /// so for it the interpreter runs this one.
    ///
    /// # Errors
    /// As for [`with_compiler`](Self::with_compiler).
    #[cfg(feature = "graphs")]
    pub fn new(kernel: Kernel, options: &crate::Options) -> Result<Self, Error> {
        Self::with_compiler(kernel, options.backend.compiler(), options.simd, (&options.limits).into())
    }

    /// Plans `kernel`, and compiles it with `compiler` or, if that cannot, for the interpreter.
    ///
    /// # Errors
    /// If it is for another query, is malformed, or is too large.
    pub fn with_compiler(
        kernel: Kernel,
        compiler: Arc<dyn Compiler>,
        simd: Simd,
        limits: ReadLimits,
    ) -> Result<Self, Error> {
        let plan = contain(|| Plan::new(kernel, simd, &limits, || PLACE.to_owned()))?;
        let entry = plan.kernel().entry;
        if plan.kernel().stages[entry].role != Role::Point || plan.stage(entry).coordinates != [None; 3] {
            return Err(Error::Internal(
                "a callable kernel has no lanes, and reads no coordinate".to_owned(),
            ));
        }
        let compiled = Compiled::new(plan, &*compiler)?;
        Ok(Self(Arc::new(Shared { compiled, compiler, limits, hooks: Hooks::default() })))
    }

    /// Why it runs on the interpreter although a JIT was asked for, if it does.
    pub fn fallback(&self) -> Option<&str> {
        self.0.compiled.fallback.as_deref()
    }

    /// The text of the kernel, or of what the back end made of it.
    ///
    /// # Errors
    /// If the back end has no such form.
    pub fn listing(&self, listing: Listing) -> Result<String, Error> {
        let plan = &self.0.compiled.plan;
        match listing {
            Listing::Ssa => Ok(plan.kernel().to_string()),
            Listing::Clif | Listing::Asm => contain(|| Ok(self.0.compiler.listing(plan, listing)?)),
        }
    }

    /// A runner whose inputs are all zero. Any noise in the kernel comes from `tables`.
    pub fn runner(&self, tables: &Arc<Tables>) -> Runner {
        let mut caches = Caches::default();
        let scratch = Exclusive::new(Scratch::new(&self.0.compiled.plan, tables, &mut caches));
        Runner { callable: self.clone(), tables: Arc::clone(tables), scratch, caches }
    }
}

impl Runner {
    /// Sets an input, which keeps its value until it is set again.
    #[inline]
    pub fn set<T: Scalar>(&mut self, input: InputId, value: T) {
        let plan = &self.callable.0.compiled.plan;
        debug_assert_eq!(plan.kernel().pool.inputs[input].ty, T::TYPE, "the type of {input}");
        self.scratch.get_mut().arena.set(plan.inputs[input], T::Stored::from(value));
    }

    /// Runs the kernel once. `oracle` answers its questions.
    ///
    /// # Errors
    /// If the run passes a limit, or meets a bug.
    #[inline]
    pub fn run(&mut self, oracle: &mut dyn Oracle) -> Result<(), Error> {
        let Shared { compiled, limits, hooks, .. } = &*self.callable.0;
        let env = Env { tables: &self.tables, hooks, limits, cancel: None };
        let mut frame = Frame::new(compiled, env, self.scratch.get_mut(), &mut self.caches, Some(oracle));
        frame.read(|frame| frame.run(frame.plan.kernel().entry, 1, 1), |_| PLACE.to_owned())
    }

    /// Result number `index` of the last run.
    #[inline]
    pub fn result<T: Scalar>(&mut self, index: usize) -> T {
        let plan = &self.callable.0.compiled.plan;
        let result = plan.stage(plan.kernel().entry).results[index];
        debug_assert_eq!(result.ty, T::TYPE, "the type of result {index}");
        T::from_stored(self.scratch.get_mut().arena.get(result.slot))
    }
}

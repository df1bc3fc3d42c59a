//! The JIT by itself, on kernels that are built by hand. The shared suite holds it to the game.

mod logging;
mod rules;
mod splines;
mod text;

use std::sync::Arc;

use orogen_ir::{Dag, Expr, Function, Kernel, Options, Query, compile};
use orogen_jit::Jit;
use orogen_runtime::noise::Tables;
use orogen_runtime::{Callable, Compiler, Interpreter, ReadLimits, Runner, Simd};

fn kernel(dag: Dag, results: Vec<Expr>, query: Query) -> Kernel {
    compile(Function::new(dag, results), &Options { query, prune: true, max_instructions: 1 << 20 }).unwrap()
}

fn callable(kernel: &Kernel, compiler: Arc<dyn Compiler>) -> Callable {
    let callable = Callable::with_compiler(kernel.clone(), compiler, Simd::SCALAR, ReadLimits::NONE).unwrap();
    assert_eq!(callable.fallback(), None);
    callable
}

/// A runner of `kernel` on each compiled back end, with its name.
fn runners(kernel: &Kernel) -> [(&'static str, Runner); 2] {
    let tables = Arc::new(Tables::without_noises(0));
    let runner = |compiler| callable(kernel, compiler).runner(&tables);
    [("interpreter", runner(Arc::new(Interpreter))), ("jit", runner(Arc::new(Jit)))]
}

//! Orogen's intermediate representation: what its languages are lowered to, and what its back ends run.
//!
//! A language builds expressions in a [`Dag`]. [`compile`] takes them through each [`Pass`] and gives a
//! [`Kernel`], which [`Kernel::verify`] checks and `Display` prints. `docs/ir.md` has a worked example and a
//! glossary.
//!
//! ```
//! use orogen_ir::{Axis, BinaryOp, Dag, Function, Options, Query, Type, compile};
//!
//! let mut dag = Dag::default();
//! let y = dag.coordinate(Axis::Y);
//! let height = dag.convert(Type::F64, y);
//! let density = dag.binary(BinaryOp::Sub, 64.0, height);
//!
//! let options = Options { query: Query::Point, prune: true, max_instructions: 100 };
//! let kernel = compile(Function::new(dag, vec![density]), &options)?;
//! assert_eq!(kernel.verify(), Ok(()));
//! assert!(kernel.to_string().contains("sub 64.0, v2"));
//! # Ok::<(), orogen_ir::TooLarge>(())
//! ```
//!
//! This crate is internal to `orogen` and may change in any release.

#![forbid(unsafe_code)]

mod arithmetic;
mod axes;
pub mod cost;
mod dag;
mod float;
mod handles;
mod host;
mod interval;
mod kernel;
mod limit;
mod noise;
mod op;
mod passes;
mod pool;
mod print;
mod spline;
mod verify;

pub use self::arithmetic::{BinaryOp, BitsOp, CompareOp, IntOp, UnaryOp, ramp};
pub use self::axes::{Axes, Axis};
pub use self::dag::{Corners, Dag, Descent, Expr, Node, Operand};
pub use self::float::Float;
pub use self::handles::*;
pub use self::host::{
    Batch, CallTarget, Callee, Domain, EVERYWHERE, HookId, HookMask, NodeFunction, bounds_of,
};
pub use self::interval::Interval;
pub use self::kernel::{
    Along, ByCell, Export, Filter, Guard, Inst, Interpolation, Kernel, Lattice, Reader, Role, Scan, Space,
    Stage, Table, Waiver,
};
pub use self::limit::LimitExceeded;
pub use self::noise::{Layer, Octaves, Stack, magnitude};
pub use self::op::{Op, Param, Type};
pub use self::passes::{Draft, Function, Options, Pass, Query, TooLarge, compile, verify_each_pass};
pub use self::pool::{CacheKey, CacheShape, Input, Pool};
pub use self::spline::{Curve, Knot, KnotValue, SplineTree};

//! Typed indices. Each prints as it does in the IR's text.

use cranelift_entity::entity_impl;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

handles! {
    /// An instruction of a stage, and its result.
    Value "v";
    /// A [`Guard`](crate::Guard) of a stage.
    GuardId "g";
    /// A [`Stage`](crate::Stage) of a kernel.
    StageId "stage";
    /// A [`Space`](crate::Space) of a kernel.
    SpaceId "space";
    /// A [`Table`](crate::Table) of a kernel.
    TableId "table";
    /// A [`Scan`](crate::Scan) of a kernel.
    ScanId "scan";
    /// A [`Stack`](crate::Stack) of a pool.
    StackId "stack";
    /// A [`SplineTree`](crate::SplineTree) of a pool.
    TreeId "spline";
    /// A [`Callee`](crate::Callee) of a pool.
    CalleeId "callee";
    /// The name of a value noise, in a pool.
    NameId "name";
    /// A [`CacheKey`](crate::CacheKey) of a pool.
    CacheId "c";
    /// An [`Input`](crate::Input) of a pool.
    InputId "input";
    /// A question that a kernel may put to whoever runs it, in a pool.
    AskId "ask";
    /// One of a program's noises, whose random tables a context draws from its seed.
    NoiseId "noise";
    /// What a piece of a kernel was lowered from. Only the language knows what the number means: it comes back
    /// in errors, to be turned into a place in a file.
    Origin "origin";
}

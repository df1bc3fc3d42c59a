//! The CPU features of each instruction set, and the one way to compile a function for all of them.

/// Calls the macro `$then` with the features of an instruction set, in brackets, and then `$arguments`.
/// Detection and compilation both read this list, so code never uses a feature that was not detected.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! features {
    (Avx2 $(+ $more:tt)*, $then:ident! { $($arguments:tt)* }) => {
        $crate::simd::$then! { ["avx2" "fma" "bmi1" "bmi2" "lzcnt" "popcnt" $($more)*] $($arguments)* }
    };
    (Avx512 $(+ $more:tt)*, $($call:tt)*) => {
        $crate::simd::features! { Avx2 + "avx512f" + "avx512bw" + "avx512dq" + "avx512vl" $(+ $more)*, $($call)* }
    };
    (Neon, $then:ident! { $($arguments:tt)* }) => {
        $crate::simd::$then! { ["neon"] $($arguments)* }
    };
    (Avx512Vbmi, $($call:tt)*) => {
        $crate::simd::features! { Avx512 + "avx512vbmi", $($call)* }
    };
}

/// Whether this CPU has all of some features.
#[cfg(target_arch = "x86_64")]
macro_rules! detected {
    ([$($feature:tt)*]) => { true $(&& std::arch::is_x86_feature_detected!($feature))* };
}

#[cfg(target_arch = "aarch64")]
macro_rules! detected {
    ([$($feature:tt)*]) => { true $(&& std::arch::is_aarch64_feature_detected!($feature))* };
}

/// Compiles a function with some features.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! enabled {
    ([$($feature:tt)*] $function:item) => { $(#[target_feature(enable = $feature)])* $function };
}

/// Compiles a function once for each instruction set, and gives the copy that suits a [`Simd`](super::Simd).
///
/// ```text
/// dispatch!(simd, up to Avx512, fn<T: Bound>(isa, argument: T) -> Output { … })
/// ```
///
/// In the body `isa` is that copy's [`Isa`](super::Isa). Only code that is inlined into the body may use the
/// set's instructions without a call. On x86-64, a set wider than the one named gets that one's copy.
///
/// The result is an `unsafe fn` that asks for nothing but what the `Simd` proves.
macro_rules! dispatch {
    ($simd:expr, up to Avx2, $($function:tt)*) => {
        $crate::simd::dispatch!(@choose $simd, { $($function)* }, Avx2 for Avx2 | Avx512 | Avx512Vbmi)
    };
    ($simd:expr, up to Avx512, $($function:tt)*) => {
        $crate::simd::dispatch!(@choose $simd, { $($function)* }, Avx2 for Avx2, Avx512 for Avx512 | Avx512Vbmi)
    };
    ($simd:expr, up to Avx512Vbmi, $($function:tt)*) => {
        $crate::simd::dispatch!(
            @choose $simd, { $($function)* }, Avx2 for Avx2, Avx512 for Avx512, Avx512Vbmi for Avx512Vbmi
        )
    };
    (@choose $simd:expr, $function:tt, $($set:ident for $($level:ident)|+),*) => {
        match $simd.level() {
            $crate::simd::Level::Scalar => $crate::simd::dispatch!(@copy Portable $function),
            $(
                #[cfg(target_arch = "x86_64")]
                $($crate::simd::Level::$level)|+ => $crate::simd::dispatch!(@copy $set $function),
            )*
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Level::Neon => $crate::simd::dispatch!(@copy Neon $function),
        }
    };
    (@copy $set:ident {
        fn<$($generic:ident $(: $bound:path)?),*>($isa:ident $(, $argument:ident: $type:ty)*) -> $output:ty $body:block
    }) => {{
        $crate::simd::dispatch! { @define $set $isa
            [fn copy<$($generic $(: $bound)?),*>($($argument: $type),*) -> $output] $body
        }
        copy::<$($generic),*> as unsafe fn($($type),*) -> $output
    }};
    (@define Portable $isa:ident [$($signature:tt)*] $body:block) => {
        #[inline(never)]
        $($signature)* {
            let $isa = $crate::simd::Portable;
            $body
        }
    };
    (@define $set:ident $isa:ident [$($signature:tt)*] $body:block) => {
        $crate::simd::features! { $set, enabled! {
            $($signature)* {
                // SAFETY: this function is compiled with the set's features, so its caller vouched for them.
                let $isa = unsafe { $crate::simd::$set::new() };
                $body
            }
        }}
    };
}

pub(crate) use dispatch;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) use {detected, enabled, features};

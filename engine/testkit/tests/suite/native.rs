//! What is particular to generated code: systems that refuse it, and panics that cannot cross it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use orogen_frontend::density::graph::Mode;
use orogen_runtime::{Hooks, Listing, Query};
use orogen_testkit::pack::TestPack;
use orogen_testkit::setup::{Engine, Setup};
use serde_json::json;

use crate::support::modern::{axis, interpolated, of, op};
use crate::support::*;

/// Makes this thread's requests for executable pages fail, as a hardened host does.
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn refuse_executable_memory() {
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };

    let executable = libc::PROT_EXEC as u64;
    let asks =
        SeccompCondition::new(2, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(executable), executable);
    let rule = SeccompRule::new(vec![asks.unwrap()]).unwrap();
    let rules = [libc::SYS_mmap, libc::SYS_mprotect].map(|call| (call, vec![rule.clone()]));
    let (refusal, cpu) =
        (SeccompAction::Errno(libc::EACCES as u32), std::env::consts::ARCH.try_into().unwrap());
    let filter = SeccompFilter::new(rules.into(), SeccompAction::Allow, refusal, cpu).unwrap();
    seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
}

#[test]
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn without_executable_memory_the_interpreter_runs_and_says_so() {
    let graph = load(&TestPack::new(MODERN, [interpolated(op("add", noise(1.0, 2.0), axis("y")), 4, 8)]));
    let read = || {
        let program = Setup::best(Engine::Jit).program(&graph.graph);
        let (sampler, mut values) = (program.sampler(graph.roots[0], Mode::Cell), vec![0.0; 6 * 20 * 6]);
        sampler.fill(&mut program.seed(1).context(), &volume([-3; 3], [6, 20, 6]), &mut values).unwrap();
        (values, program.fallback().map(str::to_owned))
    };
    let confined = || {
        refuse_executable_memory();
        read()
    };
    let (interpreted, reason) = std::thread::scope(|scope| scope.spawn(confined).join().unwrap());
    assert!(reason.as_ref().is_some_and(|reason| reason.contains("refused executable memory")), "{reason:?}");
    let (native, reason) = read();
    assert_eq!(reason, None);
    assert_bits(&interpreted, &native, "the fallback");
}

#[test]
fn a_hooks_panic_reaches_the_caller_and_spoils_nothing() {
    let costly =
        op("add", json!({"type": "beardifier"}), op("mul", 0, op("add", noise(1.0, 1.0), noise(2.0, 2.0))));
    for mut probe in Probe::all(MODERN, Mode::Cell, &interpolated(of("cache", costly), 4, 8)) {
        let (mut hooks, region) = (Hooks::default(), volume([0; 3], [8, 32, 8]));
        let armed = Arc::new(std::sync::atomic::AtomicBool::new(true));
        let trigger = Arc::clone(&armed);
        hooks.beardifier = Some(Arc::new(move |[x, _, _]: [i32; 3]| {
            if x == 4 && trigger.swap(false, std::sync::atomic::Ordering::Relaxed) {
                std::panic::resume_unwind(Box::new("the host's own"));
            }
            2.0
        }));
        probe.context.set_hooks(hooks);
        let payload = catch_unwind(AssertUnwindSafe(|| probe.fill(&region))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"the host's own"), "{}", probe.setup);
        assert_bits(&probe.fill(&region), &[2.0; 8 * 32 * 8], probe.setup);
    }
}

#[test]
fn a_point_kernel_of_arithmetic_and_splines_calls_no_routine() {
    let points = [(-1, 0.5), (0, 2.0), (3, -1.0)]
        .map(|(at, value)| json!({"location": at, "value": value, "derivative": 1}));
    let spline =
        json!({"type": "spline", "spline": {"coordinate": op("mul", axis("x"), 0.1), "points": points}});
    let arithmetic = of("squeeze", op("max", spline, op("div", axis("y"), of("abs", axis("z")))));
    for (function, calls) in [(arithmetic.clone(), 0), (op("add", arithmetic, noise(1.0, 1.0)), 1)] {
        let probe =
            Probe::new(Setup::best(Engine::Jit), &load(&TestPack::new(MODERN, [function])), Mode::Cell);
        let clif = probe.sampler.listing(Query::Point, Listing::Clif).unwrap();
        assert_eq!(clif.matches("call_indirect").count(), calls, "{clif}");
    }
}

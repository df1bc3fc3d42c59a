//! A bug in Orogen is an error. A panic in the host's own code stays a panic.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use orogen::{Backend, Batch, NodeFunction, NodeType, Options, Packs};

fn on(backend: Backend) -> Options {
    let mut options = Options::default();
    options.backend = backend;
    options
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_in_a_routine_is_an_internal_error() {
    use orogen::Error;
    use orogen_runtime::sabotage::{MESSAGE, Point, with_panic};

    for backend in [Backend::Interpreter, Backend::Jit] {
        let function = Packs::embedded().function("noise_router.final_density", &on(backend)).unwrap();
        let mut sampler = function.sampler(3);
        let error = with_panic(Point::Routine, 2, || sampler.sample([5, 60, 7])).unwrap_err();
        assert!(matches!(&error, Error::Internal(cause) if cause == MESSAGE), "{backend:?}: {error:?}");
        let right = function.sampler(3).sample([5, 60, 7]).unwrap();
        assert_eq!(sampler.sample([5, 60, 7]).unwrap().to_bits(), right.to_bits());
    }
}

/// A node that panics when the compiler asks for its range, while its flag is raised.
#[derive(Clone)]
struct Moody(Arc<AtomicBool>);

impl NodeType for Moody {
    fn build(&self, _: &serde_json::Map<String, serde_json::Value>) -> Result<Arc<dyn NodeFunction>, String> {
        Ok(Arc::new(self.clone()))
    }
}

impl NodeFunction for Moody {
    fn range(&self, _: &[[f64; 2]]) -> [f64; 2] {
        if self.0.load(Ordering::Relaxed) {
            resume_unwind(Box::new("the host's own"));
        }
        [0.0, 2.0]
    }

    fn evaluate(&self, _: &Batch<'_>, out: &mut [f64]) {
        out.fill(2.0);
    }
}

#[test]
fn a_hosts_panic_inside_the_compiler_reaches_the_host() {
    let armed = Arc::new(AtomicBool::new(false));
    let packs = Packs::builder().node_type("test:moody", Moody(Arc::clone(&armed))).open().unwrap();
    let mut sampler = packs.function(r#"{"type": "test:moody"}"#, &on(Backend::Jit)).unwrap().sampler(0);
    armed.store(true, Ordering::Relaxed);
    let payload = catch_unwind(AssertUnwindSafe(|| sampler.sample([0; 3]))).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"the host's own"));
    armed.store(false, Ordering::Relaxed);
    assert_eq!(sampler.sample([0; 3]).unwrap(), 2.0);
}

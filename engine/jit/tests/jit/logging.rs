//! A host's logger hears nothing of a compilation.

use std::sync::{Arc, Mutex};

use log::{Level, LevelFilter, Log, Metadata, Record};
use orogen_ir::{Dag, Query, Type, UnaryOp};
use orogen_jit::Jit;

use crate::{callable, kernel};

struct Heard(Mutex<Vec<String>>);

impl Log for Heard {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() <= Level::Info
    }

    fn log(&self, record: &Record<'_>) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
fn a_logger_at_info_hears_nothing() {
    static HEARD: Heard = Heard(Mutex::new(Vec::new()));
    log::set_logger(&HEARD).unwrap();
    log::set_max_level(LevelFilter::Info);

    let mut dag = Dag::default();
    let input = dag.declare_input("v", Type::F64);
    let value = dag.input(input);
    let root = dag.unary(UnaryOp::Sqrt, value);
    callable(&kernel(dag, vec![root], Query::Point), Arc::new(Jit));

    log::info!("the host's own");
    assert_eq!(*HEARD.0.lock().unwrap(), ["the host's own"]);
}

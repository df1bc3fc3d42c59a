//! Makes each table that has a cache look there before it computes a column.

use super::split::Layout;
use crate::{CompareOp, Dag, Expr, Interval, Op};

pub(super) fn run(dag: &mut Dag, layout: &mut Layout) {
    for table in layout.tables.values_mut() {
        let Some(cache) = table.corners.cache else { continue };
        let value = table.corners.input;
        let load = dag.opaque(Op::CacheLoad(cache), dag[value].ty, &[], Interval::UNKNOWN);
        let store = dag.opaque(Op::CacheStore(cache), dag[value].ty, &[value], Interval::UNKNOWN);
        table.corners.input = load_or_store(dag, load, store);
    }
}

/// What a load from a cache gave, or `store` where it gave NaN, which stands for a miss.
pub(super) fn load_or_store(dag: &mut Dag, load: Expr, store: Expr) -> Expr {
    let hit = dag.compare(CompareOp::Eq, load, load);
    dag.branch(hit, load, store)
}

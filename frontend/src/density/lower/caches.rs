//! Keeping a costly value from one read to the next.

use orogen_ir::cost::WORTH_A_BRANCH;
use orogen_ir::{Axis, CacheId, CacheKey, CacheShape, Expr};

use super::{Env, Lowering, intern};
use crate::density::graph::NodeId;

/// A cache costs a look-up and a branch, so a cheaper value is computed again.
const WORTH_A_CACHE: u32 = 2 * WORTH_A_BRANCH;

impl Lowering<'_> {
    /// The cache that may hold `input` as it is read in `env`, if the value depends on the position alone
    /// and is worth keeping.
    pub fn cache_for(&mut self, input: NodeId, env: Env, shape: CacheShape) -> Option<CacheId> {
        let env = self.normalise(input, env);
        let facts = self.facts[input];
        let is_worth_keeping = self.dag[self.value(input, env)].cost >= WORTH_A_CACHE;
        if !self.request.caches || !is_worth_keeping || (env.on_grid && facts.interpolates) {
            return None;
        }
        let hooks = facts.hooks.intersection(self.request.hooks).mask();
        let key =
            CacheKey { function: input.into(), mode: env.mode as u8, on_grid: env.on_grid, hooks, shape };
        let caches = &mut self.dag.pool.caches;
        Some(intern(&mut self.memo.caches, key, || caches.push(key)))
    }

    /// The value of `input`, through a cache of one position if that is worth it.
    pub fn cached(&mut self, input: NodeId, env: Env) -> Expr {
        let value = self.value(input, env);
        if self.dag.is_cached(value) {
            return value;
        }
        let Some(cache) = self.cache_for(input, env, CacheShape::Position) else { return value };
        // The key is a position at which the input has this value.
        let axes = self.dag[value].axes;
        let zero = self.dag.integer(0);
        let at = Axis::ALL.map(|axis| {
            let coordinate = env.coordinate(axis);
            if axes.has(axis) || self.dag.known(coordinate).is_some() { coordinate } else { zero }
        });
        self.dag.cached(cache, value, at)
    }
}

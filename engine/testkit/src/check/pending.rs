//! Stands in for two methods until `Sampler` has them.
#![allow(dead_code)]

use orogen_frontend::host::HookSet;
use orogen_runtime::{Context, Error, Query, Sampler, Volume};

pub(super) trait Pending {
    fn bounds(&self, _: &mut Context, _: &Volume) -> Result<Option<[f64; 2]>, Error> {
        unimplemented!("Sampler::bounds")
    }

    fn verify(&self, _: Query, _: HookSet) -> Result<(), String> {
        unimplemented!("Sampler::verify")
    }
}

impl Pending for Sampler {}

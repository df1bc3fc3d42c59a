//! What a read takes from its context, on any back end.

use std::sync::atomic::AtomicBool;

use crate::Hooks;
use crate::noise::Tables;

/// The seed's tables, the host's hooks, and what may stop the read.
#[derive(Clone, Copy)]
pub(crate) struct Env<'a> {
    pub tables: &'a Tables,
    pub hooks: &'a Hooks,
    pub limits: &'a ReadLimits,
    pub cancel: Option<&'a AtomicBool>,
}

/// The limits that hold while a kernel is planned and run. Each is the frontend's limit of the same name.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the frontend's `Limits` describes them")]
pub struct ReadLimits {
    pub region_nesting: u64,
    pub volume_size: u64,
    pub work_per_read: u64,
    pub work_per_sample: u64,
}

impl ReadLimits {
    /// No limit at all.
    pub const NONE: Self = Self {
        region_nesting: u64::MAX,
        volume_size: u64::MAX,
        work_per_read: u64::MAX,
        work_per_sample: u64::MAX,
    };
}

#[cfg(feature = "graphs")]
impl From<&orogen_frontend::limits::Limits> for ReadLimits {
    fn from(limits: &orogen_frontend::limits::Limits) -> Self {
        Self {
            region_nesting: limits.region_nesting,
            volume_size: limits.volume_size,
            work_per_read: limits.work_per_read,
            work_per_sample: limits.work_per_sample,
        }
    }
}

//! What `orogen view` and `orogen serve` share (internal): who may use a server, and how its pages are embedded.

mod guard;
mod origin;
mod pages;

pub use self::guard::{Guard, HostNames};
pub use self::origin::Origin;
pub use self::pages::{File, routes};

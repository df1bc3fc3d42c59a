//! The part of the loader that reads density functions. What all languages share is in [`crate::load`].

mod nodes;
pub(crate) mod special;
mod splines;
mod unknown;
mod walk;
mod warnings;

pub(crate) use self::nodes::{Built, Reader};

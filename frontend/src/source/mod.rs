//! Where definitions come from: packs, their files, and the JSON in them.

pub mod json;
pub mod pack;
pub mod text;

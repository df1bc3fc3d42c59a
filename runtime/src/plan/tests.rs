//! Plans that break each invariant.

//! Compiles terrain density graphs to native code, exact to the bit.

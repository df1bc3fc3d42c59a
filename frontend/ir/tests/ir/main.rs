//! Tests of the IR alone: what each pass makes of small functions, and what the verifier refuses.

mod filetests;
mod operations;
mod parse;
mod verifier;

//! The `tableside` program.

fn main() {}

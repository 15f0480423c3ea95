//! The `evoku` command.

fn main() {}

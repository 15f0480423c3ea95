//! Tic-tac-toe's evaluators. They matter only to a search that stops short of the end.

mod classic;
mod inputs;
#[cfg(test)]
mod tests;

pub(crate) use classic::Classic;

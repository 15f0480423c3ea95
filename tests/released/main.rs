//! What was released keeps working: the same genes and the same files.
//!
//! Every expected value and every file in `tests/fixtures/v1` was made by the `evoku` binary of the
//! released commit, 4ba50b7, with the commands that these tests run. A test that fails here has
//! found a change in behaviour: mend the code, and never the expected value.

mod golden;
mod library;
mod stored;
mod support;
mod version_2;

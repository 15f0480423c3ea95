//! What was released keeps working: the same genes, the same files and the same public interface.
//!
//! Every expected value and every file in `tests/fixtures/v1` was made by the `evoku` binary of the
//! released commit, 4ba50b7, with the commands that these tests run. A test that fails here has
//! found a change in behaviour: mend the code, and never the expected value.

mod golden;
mod public_paths;
mod stored;
mod support;
mod version_2;

/// The example as it was released. Its `main` is private, so the test sits beside it.
mod connect_four {
    include!("connect_four.rs");

    #[test]
    fn the_released_example_runs() {
        main().unwrap();
    }
}

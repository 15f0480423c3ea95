//! `evoku brain` under the name that Gomocup managers require.

fn main() -> std::process::ExitCode {
    evoku::cli::brain_main()
}

//! The `evoku` command.

fn main() -> std::process::ExitCode {
    evoku::cli::main()
}

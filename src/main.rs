//! The `tableside` program.

fn main() -> std::process::ExitCode {
    tableside::cli::main()
}

//! The `slidemill` command.

fn main() -> std::process::ExitCode {
    slidemill::cli::main(std::env::args_os()).into()
}

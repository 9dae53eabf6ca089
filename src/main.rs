//! The `evomino` command.

fn main() -> std::process::ExitCode {
    evomino::cli::main(std::env::args_os()).into()
}

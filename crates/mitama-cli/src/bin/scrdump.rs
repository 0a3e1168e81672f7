//! The `scrdump` command.

fn main() -> std::process::ExitCode {
    mitama_cli::main::<mitama_cli::ScrDump>()
}

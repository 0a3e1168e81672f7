//! The `mitama-apply` command.

fn main() -> std::process::ExitCode {
    mitama_cli::main::<mitama_cli::Apply>()
}

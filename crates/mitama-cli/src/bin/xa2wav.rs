//! The `xa2wav` command.

fn main() -> std::process::ExitCode {
    mitama_cli::main::<mitama_cli::XaToWav>()
}

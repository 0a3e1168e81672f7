//! The `wav2xa` command.

fn main() -> std::process::ExitCode {
    mitama_cli::main::<mitama_cli::WavToXa>()
}

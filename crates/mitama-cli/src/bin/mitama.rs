//! The `mitama` command.

/// A whole game is millions of small strings, and this nearly halves the time of a job on one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    mitama_cli::main::<mitama_cli::Mitama>()
}

//! The plain versions that the libraries' own tests use as oracles.

#[path = "../../crates/mitama-xa/tests/reference/mod.rs"]
pub mod xa;

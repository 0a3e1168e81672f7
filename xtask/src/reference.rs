//! The plain versions that the libraries' own tests use as oracles.

#[path = "../../crates/mitama-arc/tests/reference/mod.rs"]
pub mod arc;
#[path = "../../crates/mitama-routes/tests/reference/mod.rs"]
pub mod routes;
#[path = "../../crates/mitama-script/tests/reference/mod.rs"]
pub mod script;
#[path = "../../crates/tssystem/tests/reference/mod.rs"]
pub mod tssystem;
#[path = "../../crates/mitama-xa/tests/reference/mod.rs"]
pub mod xa;

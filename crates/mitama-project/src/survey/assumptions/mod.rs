//! What a game's files suggest about each row of the manual's page of assumptions.

mod mitama;
mod rows;
mod tropical_kiss;

pub(super) use mitama::of_scripts;
pub(super) use tropical_kiss::of_scenario;

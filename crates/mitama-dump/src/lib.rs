#![doc = include_str!("../README.md")]

mod document;
mod json;
mod scenario;
mod script;

pub use document::{Document, Error, View};
pub use scenario::{Fault, faults, instruction_line};

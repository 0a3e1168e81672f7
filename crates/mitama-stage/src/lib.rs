#![doc = include_str!("../README.md")]

mod picture;
mod render;

pub use picture::{Appearance, Error, MAX_PIXELS, Picture};
pub use render::{HEIGHT, Renderer, WIDTH};

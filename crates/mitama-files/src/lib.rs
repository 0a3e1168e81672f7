#![doc = include_str!("../README.md")]

mod backup;
mod draft;
mod error;
mod file;
mod folder;
mod lock;
mod output;
mod path;
mod replace;
pub mod safe_name;
mod seal;
mod slices;
mod source;
mod swap;

pub use backup::{Backup, Keep};
pub use draft::{Draft, Finished};
pub use error::Error;
pub use file::{File, MAX_IN_MEMORY, Reader, read, same_content};
pub use folder::{Children, children, is_litter, make_folder};
pub use lock::{Lock, lock};
pub use output::Output;
pub use path::{extension, is_stream, resolve};
pub use replace::{Replacement, replace_all};
pub use seal::Seal;
pub use slices::{SliceReader, Slices};
pub use source::{Listing, Source};

//! The programs in the last release's documentation, which must keep working. They never change.

#[cfg(doctest)]
#[doc = include_str!("../examples.md")]
mod readmes {}

/// The calls that those pages name without showing them.
#[cfg(doctest)]
#[doc = include_str!("../calls.md")]
mod calls {}

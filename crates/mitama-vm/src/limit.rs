use crate::MAX_BACKGROUNDS;
use std::fmt;

pub(crate) const MAX_PARTY: usize = 1024;

/// In bytes and readings.
pub(crate) const MAX_PAGE_LEN: usize = 1 << 16;

/// A bound on what the machine holds, which does not stop play. It displays as what happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// Nobody joins a full party.
    Party,
    /// The oldest backgrounds leave a full stage.
    Backgrounds,
    /// A full page is shown without waiting for the script to say so.
    Page,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Party => {
                write!(f, "the party is at its limit of {MAX_PARTY} members, so nobody joins")
            }
            Self::Backgrounds => write!(
                f,
                "the stage is at its limit of {MAX_BACKGROUNDS} backgrounds, so the oldest are dropped"
            ),
            Self::Page => write!(
                f,
                "this page is over the limit of {MAX_PAGE_LEN} bytes, so it is shown in parts"
            ),
        }
    }
}

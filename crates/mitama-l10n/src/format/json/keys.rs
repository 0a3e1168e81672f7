//! The keys of an entry that are ours.

pub(super) const NAME: &str = "name";
pub(super) const NAMES: &str = "names";
pub(super) const OWN_NAME: &str = "own_name";
pub(super) const FULL_NAME: &str = "full_name";
pub(super) const MESSAGE: &str = "message";
pub(super) const ID: &str = "id";
pub(super) const POSITION: &str = "position";
pub(super) const STAMP: &str = "script_stamp";
pub(super) const ORIGINAL: &str = "original";
pub(super) const REACHED_BY: &str = "reached_by";
pub(super) const FUZZY: &str = "fuzzy";
pub(super) const MACHINE: &str = crate::machine::MACHINE;
pub(super) const OLD_ORIGINAL: &str = "old_original";
pub(super) const NOTES: &str = "notes";
pub(super) const COLUMN: &str = "column";
pub(super) const DRAFTS: &str = "drafts";
pub(super) const ASIDE: &str = "aside";

#[rustfmt::skip]
pub(super) const ALL: [&str; 17] = [
    NAME, NAMES, OWN_NAME, MESSAGE, ID, POSITION, STAMP, ORIGINAL, REACHED_BY, FUZZY, OLD_ORIGINAL,
    NOTES, COLUMN, DRAFTS, ASIDE, FULL_NAME, MACHINE,
];

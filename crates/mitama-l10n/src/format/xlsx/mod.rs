//! One workbook, with a sheet for each script.

mod edit;
mod limits;
mod read;
mod rows;
mod write;
mod xml;

pub(super) use edit::edit;
pub(super) use read::read;
pub(super) use write::write;

use crate::Catalog;

/// Each column's heading and width. The first seven are those of VNTextPatch.
const COLUMNS: [(&str, u8); 12] = [
    ("Speaker", 12),
    ("Original", 50),
    ("Translated speaker", 18),
    ("TL", 50),
    ("TLC", 30),
    ("Edit", 30),
    ("Notes", 24),
    ("Id", 30),
    ("Position", 14),
    ("Reached by", 30),
    ("Fuzzy", 8),
    ("Old original", 40),
];
const SPEAKER: usize = 0;
const ORIGINAL: usize = 1;
const NAME: usize = 2;
const TL: usize = 3;
const TLC: usize = 4;
const EDIT: usize = 5;
const NOTES: usize = 6;
const ID: usize = 7;
const POSITION: usize = 8;
const FUZZY: usize = 10;
const OLD_ORIGINAL: usize = 11;

const EMPTY: &str = "(empty)";

/// What an export puts in the Fuzzy column. Anything else there counts too, but for these.
const IS_FUZZY: &str = "fuzzy";
const NOT_FUZZY: [&str; 4] = ["", "no", "false", "0"];

/// Each script's sheet. Excel allows 31 characters, and not all of them.
fn sheet_names(catalog: &Catalog) -> impl Iterator<Item = String> {
    catalog.scripts.iter().zip(1..).map(|((name, _), number): (_, usize)| {
        let is_allowed = |c: char| !c.is_control() && !"[]:*?/\\'#".contains(c);
        if name.encode_utf16().count() <= 31
            && name.chars().all(is_allowed)
            && !matches!(name.as_str(), "" | "history")
        {
            name.clone()
        } else {
            format!(
                "{}#{number}",
                name.chars()
                    .filter(|&c| is_allowed(c) && c.len_utf16() == 1)
                    .take(22)
                    .collect::<String>()
            )
        }
    })
}

//! `global.sav`, which holds the `g_` variables.
//!
//! It is a count, and for each variable a length, a name and a value. Some files may count a final
//! NUL in the length; new names follow the file's habit.
//!
//! ```
//! let mut save = tssystem::save::GlobalSave::parse(b"\x01\0\0\0\x04\0\0\0g_a\0\x07\0\0\0")?;
//! assert_eq!(save.get("g_a"), Some(7));
//! save.set("g_b", -1)?;
//! assert_eq!(save.to_bytes(), b"\x02\0\0\0\x04\0\0\0g_a\0\x07\0\0\0\x04\0\0\0g_b\0\xFF\xFF\xFF\xFF");
//! # Ok::<(), tssystem::Error>(())
//! ```

use crate::fields::{Fields, put_number, put_string};
use crate::text::before_nul;
use crate::{Error, decode_text, encode_text};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// A save. Untouched, it is written back byte for byte.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GlobalSave {
    entries: Vec<(Vec<u8>, i32)>,
    /// The entries that have each name.
    places: BTreeMap<String, Vec<usize>>,
    /// How many zero bytes follow the last variable.
    padding: usize,
}

impl GlobalSave {
    /// Reads a save. Anything but zeros after the last variable is damage.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let mut fields = Fields::new(bytes, 0);
        let entries = fields.list("the list of variables", |fields| {
            let (at, name) = (fields.offset(), fields.string("a variable's name")?);
            if before_nul(name).is_empty() {
                return Err(Error::malformed(at, "expected a variable's name, but it is empty"));
            }
            Ok((name.to_vec(), fields.number("a variable's value")?.cast_signed()))
        })?;
        if fields.rest().iter().any(|&byte| byte != 0) {
            return Err(Error::malformed(
                fields.offset(),
                "expected the file to end after its last variable",
            ));
        }
        let mut save = Self { padding: fields.rest().len(), ..Self::default() };
        entries.into_iter().for_each(|(name, value)| save.push(name, value));
        Ok(save)
    }

    /// Writes the save.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        put_number(&mut out, self.entries.len() as u32);
        for (name, value) in &self.entries {
            put_string(&mut out, name);
            put_number(&mut out, value.cast_unsigned());
        }
        out.resize(out.len() + self.padding, 0);
        out
    }

    /// The variables, in the file's order.
    pub fn iter(&self) -> impl Iterator<Item = (Cow<'_, str>, i32)> {
        self.entries.iter().map(|(name, value)| (decode_text(before_nul(name)), *value))
    }

    /// A variable's value. Of two equal names, the later counts.
    pub fn get(&self, name: &str) -> Option<i32> {
        Some(self.entries[*self.places.get(name)?.last()?].1)
    }

    /// Sets a variable where it stands, or adds it at the end.
    pub fn set(&mut self, name: &str, value: i32) -> Result<(), Error> {
        if let Some(places) = self.places.get(name) {
            places.iter().for_each(|&place| self.entries[place].1 = value);
            return Ok(());
        }
        let bad = |reason| Error::BadName { name: name.into(), reason };
        let mut bytes =
            encode_text(name).map_err(|error| bad(format!("cannot be saved: {error}")))?;
        if name.is_empty() || name.contains(|c: char| c.is_control() || c.is_whitespace()) {
            return Err(bad("must be a single word".into()));
        }
        if self.entries.last().is_some_and(|(name, _)| name.ends_with(&[0])) {
            bytes.push(0);
        }
        self.push(bytes, value);
        Ok(())
    }

    fn push(&mut self, name: Vec<u8>, value: i32) {
        let text = decode_text(before_nul(&name)).into_owned();
        self.places.entry(text).or_default().push(self.entries.len());
        self.entries.push((name, value));
    }
}

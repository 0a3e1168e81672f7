//! Text that a machine has drafted, and that no person has changed or approved.
//!
//! The mark is a hash of that text. So it stops counting once the text is edited, in any program.

use crate::id;
use crate::work::{Column, Work};

/// What every format calls the mark.
pub(crate) const MACHINE: &str = "machine";

const MARK_LEN: usize = 12;

fn mark_of(text: &str) -> String {
    format!("{:0MARK_LEN$x}", id::hash(MACHINE, "", text.trim()))
}

pub(crate) fn parse_mark(text: &str) -> Option<String> {
    let is_mark =
        |text: &&str| text.len() == MARK_LEN && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    Some(text.trim()).filter(is_mark).map(str::to_ascii_lowercase)
}

impl Work {
    /// Whether its text is a machine's draft that nobody has reviewed. Such a text is fuzzy too.
    pub fn is_machine(&self) -> bool {
        let is_its_text =
            |mark: &String| self.tl.as_deref().is_some_and(|text| mark_of(text) == *mark);
        self.fuzzy
            && self.tlc.is_none()
            && self.edit.is_none()
            && self.machine.as_ref().is_some_and(is_its_text)
    }

    /// The mark, if this column holds a draft.
    pub(crate) fn mark_on(&self, column: Column) -> Option<String> {
        self.machine.clone().filter(|_| column == Column::Tl && self.is_machine())
    }

    /// Puts a machine's draft in TL.
    pub fn draft(&mut self, text: String) {
        self.tl = Some(text);
        // A mark of anything but what gets stored would be spent at once.
        self.tl = self.storable(Column::Tl);
        self.machine = self.tl.as_deref().map(mark_of);
        self.fuzzy = self.tl.is_some();
    }

    /// Whether any stage is filled.
    pub fn has_text(&self) -> bool {
        Column::STAGES.iter().any(|&stage| self[stage].is_some())
    }

    /// Takes both marks off a draft that a person has edited or approved, and says whether it did.
    pub(crate) fn drop_spent_mark(&mut self) -> bool {
        let is_spent = self.machine.is_some() && !self.is_machine();
        if is_spent {
            (self.machine, self.fuzzy) = (None, false);
        }
        is_spent
    }

    /// Keeps the mark of one of the works that this was joined from, if its draft is still the text.
    pub(crate) fn inherit_mark(&mut self, marks: [Option<String>; 2]) {
        let mut marks = marks.into_iter().flatten();
        self.machine = marks.next();
        while self.machine.is_some() && !self.is_machine() {
            self.machine = marks.next();
        }
    }

    /// This work with what `earlier` had in place of its draft.
    pub(crate) fn undrafted(&self, earlier: &Self) -> Self {
        Self {
            tl: earlier.tl.clone(),
            fuzzy: earlier.fuzzy,
            machine: earlier.machine.clone(),
            ..self.clone()
        }
    }
}

//! Joins two translations, and loses nothing of either.

use crate::problem::Problem;
use crate::translation::{Spot, Translation};
use std::sync::Arc;

impl Translation {
    /// Takes in another translation of the same catalog, column by column.
    ///
    /// Where the two fill a column differently, this one's text wins unless it is fuzzy and the
    /// other is not. The text that loses is kept as a note, and a warning names it.
    pub fn merge(&mut self, mut other: Self) -> Vec<Problem> {
        if !other.catalog.has_same_text(&self.catalog) {
            let message = "it translates another game";
            return vec![Problem::error("wrong-game", "the translation to merge", message)];
        }
        self.settle_names();
        other.settle_names();
        let first_file = self.files.len();
        let moved = |spot: Spot| Spot { file: first_file + spot.file, ..spot };

        let mut problems = Vec::new();
        for (index, (ours, theirs)) in self.slots.iter_mut().zip(&other.slots).enumerate() {
            let Some(work) = &theirs.work else { continue };
            let known = ours.work.get_or_insert_with(|| work.clone());
            if known != work {
                let clashes = Arc::make_mut(known).join(work, &self.catalog[index].source);
                problems.extend(
                    clashes
                        .iter()
                        .map(|clash| other.place(index).warning("merged", clash.message())),
                );
            }
            ours.origin = ours.origin.or(theirs.origin.map(moved));
        }
        self.files.extend(other.files);
        self.strays.extend(other.strays.into_iter().map(|(stray, spot)| (stray, moved(spot))));
        problems
    }
}

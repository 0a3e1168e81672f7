//! Takes in speakers' names. The first that a speaker is given becomes the usual one.

use super::{conflict, drop_what_was_not_meant};
use crate::problem::Place;
use crate::record::Written;
use crate::speakers::MARK;
use crate::work::Work;
use crate::{Problem, Translation};

impl Translation<'_> {
    /// The name on one line.
    pub(super) fn take_name(
        &mut self,
        index: usize,
        typed: String,
        place: Place,
        problems: &mut Vec<Problem>,
    ) {
        let speaker = self.catalog.entries[index].speaker.as_ref();
        if typed.trim().is_empty() || speaker == Some(&typed) {
            return;
        }
        let mut work = Work::default();
        work.set_text(Some(typed));
        drop_what_was_not_meant(&mut work, speaker.map_or("", String::as_str), &place, problems);
        let Some(text) = work.text() else { return };
        let Some(speaker) = speaker.cloned() else {
            self.slots[index].work.note(&format!("name: {text}"));
            let message = "the name is ignored, as this entry has no speaker";
            return problems.push(place.warning("name-without-speaker", message));
        };
        let name = Written { text: text.into(), place };
        let first = self.slots[index].name.get_or_insert_with(|| name.clone());
        if first.text != name.text {
            return problems.push(conflict(&first.place, &name.place));
        }
        let Some(usual) = self.speakers.0.get(&speaker) else {
            problems.extend(lost_mark(&speaker, &name));
            self.speakers.0.insert(speaker, name);
            return;
        };
        if usual.text != name.text && self.other_names.insert((speaker.clone(), name.text.clone()))
        {
            let message = format!(
                "`{speaker}` is `{}` here, but `{}` wherever a line has no name of its own",
                name.text, usual.text
            );
            problems.push(name.place.warning("two-names", message));
        }
    }

    /// An entry that is about a speaker, and not about a line.
    pub(super) fn take_speaker(
        &mut self,
        speaker: String,
        mut work: Work,
        place: Place,
        problems: &mut Vec<Problem>,
    ) {
        drop_what_was_not_meant(&mut work, &speaker, &place, problems);
        let text = work.text().filter(|name| !name.is_empty() && !work.is_fuzzy).map(String::from);
        self.speaker_work.insert(speaker.clone(), work);
        let Some(name) = text.map(|text| Written { text, place }) else { return };
        problems.extend(lost_mark(&speaker, &name));
        if let Some(old) = self.speakers.0.insert(speaker.clone(), name.clone())
            && old.text.trim() != name.text.trim()
        {
            let message = format!(
                "`{speaker}` is `{}` here, but `{}` in {}; this one is used wherever a line has no \
                 name of its own",
                name.text, old.text, old.place.words
            );
            problems.push(name.place.warning("two-names", message));
        }
    }
}

fn lost_mark(speaker: &str, name: &Written) -> Option<Problem> {
    (speaker.starts_with(MARK) && !name.text.trim().starts_with(MARK)).then(|| {
        let message = format!(
            "`{speaker}` starts with `{MARK}`, which the game may need, and `{}` does not",
            name.text
        );
        name.place.warning("lost-mark", message)
    })
}

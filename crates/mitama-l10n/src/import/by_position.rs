//! Entries without ids match by their order, so one dropped and one added would shift all between.

use crate::record::{Record, Sheet};
use crate::{Catalog, Entry, Problem};
use std::collections::{HashMap, HashSet};

/// How far from its own entry a record's untranslated text is looked for.
const REACH: usize = 3;

/// The entry that a sheet's first record stands for, if some record needs that and it is safe.
pub(super) fn first_entry(
    catalog: &Catalog,
    sheet: &Sheet,
    problems: &mut Vec<Problem>,
) -> Option<usize> {
    let Sheet { place, script, records, .. } = sheet;
    let without_id = records.iter().find(|record| record.id.is_none())?;
    let Some(range) = catalog.range_of(script) else {
        let message = format!(
            "entries without ids are skipped, as the game has no text in a script `{script}`"
        );
        problems.push(Problem::warning("unknown-script", place, message));
        return None;
    };
    let entries = &catalog.entries[range.clone()];
    let (record, cause) = if records.len() != entries.len() {
        (
            without_id,
            format!("there are {} here and `{script}` has {}", records.len(), entries.len()),
        )
    } else if let Some((index, sign)) =
        shifted_text(records, entries).or_else(|| shifted_names(records, entries))
    {
        let position = entries[index].position();
        (
            &records[index],
            format!(
                "this one would go to {position}, and {sign}: one was probably dropped and another added"
            ),
        )
    } else {
        return Some(range.start);
    };
    let message = format!("without an id, entries match by position, but {cause}");
    problems.push(Problem::error("out-of-step", &record.place, message));
    None
}

/// The records that nothing but their order ties to an entry.
fn unchecked<'a>(
    records: &'a [Record],
    entries: &'a [Entry],
) -> impl Iterator<Item = (usize, (&'a Record, &'a Entry))> + Clone {
    let pairs = records.iter().zip(entries).enumerate();
    pairs.filter(|(_, (record, _))| record.id.is_none() && record.source.is_none())
}

/// A record that still has the original text of a neighbour.
fn shifted_text(records: &[Record], entries: &[Entry]) -> Option<(usize, String)> {
    unchecked(records, entries).find_map(|(index, (record, entry))| {
        // A row of dots could be anybody's translation.
        let text = record.work.text().filter(|text| text.contains(char::is_alphabetic))?;
        let mut near = entries[index.saturating_sub(REACH)..].iter().take(2 * REACH + 1);
        let owner = near.find(|other| other.text == text && text != entry.text)?;
        Some((index, format!("it has the text of {}", owner.position())))
    })
}

/// Something that a shift does to the names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sign<'a> {
    NarrationIsNamed(&'a str),
    /// Whoever drops names drops many, so all of these count as one.
    NameIsLost,
    /// The speaker gets a name that belongs to another.
    Borrows(&'a str),
}

/// One odd name may be the translator's choice. Two signs together are a shift.
fn shifted_names<'a>(records: &'a [Record], entries: &'a [Entry]) -> Option<(usize, String)> {
    let name_of =
        |record: &'a Record| record.name.as_deref().filter(|name| !name.trim().is_empty());
    let pairs = unchecked(records, entries)
        .map(|(index, (record, entry))| (index, entry.speaker.as_deref(), name_of(record)));
    let mut names_of = HashMap::<&str, HashSet<&str>>::new();
    let mut speakers_of = HashMap::<&str, HashSet<&str>>::new();
    for (_, speaker, name) in pairs.clone() {
        if let (Some(speaker), Some(name)) = (speaker, name) {
            names_of.entry(speaker).or_default().insert(name);
            speakers_of.entry(name).or_default().insert(speaker);
        }
    }
    let has_names = pairs.clone().any(|(.., name)| name.is_some());
    let has_named_narration =
        pairs.clone().any(|(_, speaker, name)| speaker.is_none() && name.is_some());
    let is_borrowed = |speaker: &str, name: &str| {
        let is_one_of_several = names_of[speaker].len() > 1;
        name != speaker && names_of.contains_key(name)
            || is_one_of_several && (has_named_narration || speakers_of[name].len() > 1)
    };

    let mut seen = HashSet::new();
    let mut signs = pairs.filter_map(|(index, speaker, name)| {
        let (sign, words) = match (speaker, name) {
            (None, Some(name)) => {
                (Sign::NarrationIsNamed(name), format!("narration would be named `{name}`"))
            }
            (Some(speaker), None) if has_names => {
                (Sign::NameIsLost, format!("`{speaker}` would have no name"))
            }
            (Some(speaker), Some(name)) if is_borrowed(speaker, name) => (
                Sign::Borrows(speaker),
                format!("`{speaker}` would get several names, or another's"),
            ),
            _ => return None,
        };
        seen.insert(sign).then_some((index, words))
    });
    let (index, first) = signs.next()?;
    Some((index, format!("{first}, and then {}", signs.next()?.1)))
}

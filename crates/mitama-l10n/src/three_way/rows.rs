//! Works out which of our rows change, which go, and which of theirs are added.

use super::fields::Outcome;
use super::joined;
use super::pairing::{Listed, Partner, inverse, is_of_one_version, pair, prefer};
use crate::document::{Document, Edit, Part, Row, Sheet, Target};
use crate::entry::{Entry, EntryKind, Medium};
use crate::export::with_free_id;
use crate::format::ASIDE;
use crate::id::{self, Id};
use crate::notes::WAS_FUZZY;
use crate::problem::{Origin, Place, Problem};
use crate::work::{Column, Work};
use mitama_diagnostic::Code;
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::sync::LazyLock;

const REMOVED: &str = "one side removed this entry and the other changed it, so it is kept";
const WHICH_LINE: &str =
    "the script has changed, and their change may be for an equal line: check it";

static NO_ROW: LazyLock<Row> = LazyLock::new(Row::default);

pub(super) fn holds_entries(sheet: &Sheet) -> bool {
    sheet.tab.is_none() || sheet.lists_entries
}

fn listed(document: &dyn Document) -> Vec<Listed<'_>> {
    let sheets = document.sheets().iter().filter(|sheet| holds_entries(sheet));
    let rows = sheets.flat_map(|sheet| sheet.rows.iter().map(|row| (sheet.tab.as_deref(), row)));
    rows.map(|(tab, row)| Listed { row, tab, is_aside: row.is_aside || tab == Some(ASIDE) })
        .collect()
}

pub(super) fn edits<'a>(
    label: &str,
    documents: [&'a dyn Document; 3],
    conflicts: &mut Vec<Problem>,
) -> Result<Vec<Edit<'a>>, String> {
    let [base, ours, theirs] = documents.map(listed);
    let (their_bases, our_bases) = (pair(&theirs, &base)?, pair(&ours, &base)?);
    let [our_rows, their_rows] = [&our_bases, &their_bases].map(|bases| inverse(bases, base.len()));
    let mut their_partners = pair(&theirs, &ours)?;
    // Two rows that are surely the same row of the base are partners, whatever a diff of the two says.
    let through_the_base = |(other, old): (&Listed<'_>, &Option<Partner>)| {
        let own = our_rows[old.filter(Partner::is_sure)?.index].filter(Partner::is_sure)?;
        Some(own).filter(|own| !is_of_one_version(ours[own.index].row, other.row))
    };
    prefer(&mut their_partners, theirs.iter().zip(&their_bases).map(through_the_base).collect());
    let unit = documents[1].sheets().first().map_or("row", |sheet| sheet.unit);
    let (edits, disputed_names) = Default::default();
    let mut merger = Merger { label, unit, edits, disputed_names, conflicts };

    let mut is_paired = vec![false; ours.len()];
    for ((other, old), own) in theirs.iter().zip(their_bases).zip(their_partners) {
        let is_in_doubt = [old, own].iter().flatten().any(|partner| partner.is_in_doubt);
        let removed = old.filter(|old| our_rows[old.index].is_none());
        let [old, removed] = [old, removed].map(|old| old.map(|old| base[old.index].row));
        match own {
            Some(Partner { index, .. }) => {
                is_paired[index] = true;
                merger.change(old.unwrap_or(&NO_ROW), ours[index], other.row, is_in_doubt);
            }
            None => merger.add(removed, *other),
        }
    }
    for ((own, old), _) in
        ours.iter().zip(our_bases).zip(is_paired).filter(|(_, is_paired)| !is_paired)
    {
        let removed = old.filter(|old| their_rows[old.index].is_none());
        removed.inspect(|old| merger.remove(base[old.index].row, *own));
    }
    Ok(with_free_ids(merger.edits, &ours))
}

struct Merger<'m, 'a> {
    label: &'m str,
    unit: &'static str,
    /// Each with whether its row must give way if another has its id.
    edits: Vec<(Edit<'a>, bool)>,
    disputed_names: FxHashSet<[&'a Option<String>; 2]>,
    conflicts: &'m mut Vec<Problem>,
}

impl<'a> Merger<'_, 'a> {
    fn change(&mut self, base: &'a Row, ours: Listed<'a>, theirs: &'a Row, is_in_doubt: bool) {
        let own = ours.row;
        let [old_work, own_work, their_work] =
            [base, own, theirs].map(|row| work_of(row, [own, theirs]));
        let mut outcome = Outcome::of(&old_work, &own_work, &their_work);
        let is_new = |text: &&String| {
            [base, own].iter().all(|row| row.remarks.iter().all(|one| one.text != **text))
        };
        theirs
            .remarks
            .iter()
            .map(|remark| &remark.text)
            .filter(is_new)
            .for_each(|text| outcome.work.note(text));
        typed_over([base, own], theirs).for_each(|note| outcome.work.note(&note));
        if let Some(stage) = unseen_change([&old_work, &own_work, &their_work]) {
            let message = format!(
                "one side filled {} while the other changed the text before it, so review it again",
                stage.heading()
            );
            self.warn(ours, Code::ReviewAgain, message);
        }
        let moved =
            joined(&address(base), &address(own), &address(theirs)) == Some(&address(theirs));
        let placed = if moved && theirs.id.is_some() { theirs } else { own };
        if is_in_doubt && !(outcome.work.is_empty() || their_work == old_work && !moved) {
            outcome.doubt(WHICH_LINE.into());
        }
        let source = pick([base, own, theirs], |row| &row.source).unwrap_or_else(|| {
            outcome.clash("the original", own.source.as_deref(), theirs.source.as_deref());
            own
        });
        let named = match outcome.work.name.is_some()
            || own_work.name.is_some() && their_work.name.is_some()
        {
            true => own,
            false if own_work.name.is_some() => theirs,
            false if their_work.name.is_some() => own,
            false => self.usual_name(&mut outcome, [base, own, theirs]),
        };

        let Outcome { work, conflicts } = outcome;
        let columns = Column::ALL.into_iter().filter(|&column| work[column] != own_work[column]);
        let extras =
            (0..work.extras.len()).filter(|&at| !own_work.extras.contains(&work.extras[at]));
        let others = [
            (Part::Fuzzy, work != *own_work && own.needs_marks_of(&work)),
            (Part::Address, address(placed) != address(own)),
            (Part::Source, source.source != own.source && source.source.is_some()),
            (Part::Column(Column::Name), named.name != own.name),
        ];
        let others = others.into_iter().filter_map(|(part, differs)| differs.then_some(part));
        let parts =
            Vec::from_iter(columns.map(Part::Column).chain(extras.map(Part::Extra)).chain(others));
        if !conflicts.is_empty() {
            // The row stays where it is in our file, but may now be for another line.
            let row = Row { number: own.number, ..placed.clone() };
            self.report(Listed { row: &row, ..ours }, conflicts);
        }
        if !parts.is_empty() {
            let mut edit = edit_of(Listed { row: named, ..ours }, placed, work);
            edit.entry.to_mut().source =
                source.source.clone().or(own.source.clone()).unwrap_or_default();
            edit.target = Target::Row { index: own.index, parts };
            self.edits.push((edit, false));
        }
    }

    /// Every line of a speaker shows the name, and only the first is made a conflict of.
    fn usual_name(
        &mut self,
        outcome: &mut Outcome,
        rows @ [base, ours, theirs]: [&'a Row; 3],
    ) -> &'a Row {
        pick(rows, |row| &row.name).unwrap_or_else(|| {
            let (kept, other) =
                if shows_own_speaker(ours) { (theirs, ours) } else { (ours, theirs) };
            let rival = other.name.as_deref().filter(|_| !shows_own_speaker(other));
            let is_cleared = base.name.is_some()
                && !shows_own_speaker(base)
                && rows.iter().all(|row| hash_of(row) == hash_of(base));
            if (rival.is_some() || is_cleared)
                && self.disputed_names.insert([&ours.name, &theirs.name])
            {
                if outcome.work.fuzzy && outcome.conflicts.is_empty() {
                    outcome.work.note(WAS_FUZZY);
                }
                outcome.clash(Column::Name.heading(), kept.name.as_deref(), rival);
            }
            kept
        })
    }

    /// A row that ours lacks is new, unless we have removed it.
    fn add(&mut self, base: Option<&'a Row>, theirs: Listed<'a>) {
        let mut work = work_of(theirs.row, [theirs.row; 2]).into_owned();
        theirs.row.remarks.iter().for_each(|remark| work.note(&remark.text));
        if let Some(base) = base {
            if !has_new_work(base, theirs.row) {
                return;
            }
            work.fuzzy = true;
            self.report(theirs, vec![REMOVED.into()]);
        }
        self.edits.push((edit_of(theirs, theirs.row, work), true));
    }

    /// They have removed a row of the base.
    fn remove(&mut self, base: &Row, ours: Listed<'a>) {
        let work = Work { fuzzy: true, ..work_of(ours.row, [ours.row; 2]).into_owned() };
        let (mut edit, index) = (edit_of(ours, ours.row, work), ours.row.index);
        edit.target = Target::Gone { index };
        if has_new_work(base, ours.row) {
            edit.target = Target::Row { index, parts: vec![Part::Fuzzy] };
            self.report(ours, vec![REMOVED.into()]);
        }
        self.edits.push((edit, true));
    }

    fn report(&mut self, at: Listed<'_>, messages: Vec<String>) {
        messages.into_iter().for_each(|message| self.warn(at, Code::Disputed, message));
    }

    /// Git gives the file a name that says nothing, so the line is named too.
    fn warn(&mut self, at: Listed<'_>, code: Code, message: String) {
        let origin = Origin::new(self.label, at.tab, self.unit);
        let mut problem = Place::of_row(&origin, at.row).warning(code, message);
        if let Some(((script, _), line)) =
            at.row.id.as_deref().and_then(id::line_key).zip(at.row.line)
        {
            problem.place += &format!(" ({script}:{line})");
        } else if let Some(source) = &at.row.source {
            problem.place += &format!(" ({source})");
        }
        self.conflicts.push(problem);
    }
}

/// A note for each thing that they have typed over what the export told them.
fn typed_over<'a>(others: [&'a Row; 2], theirs: &'a Row) -> impl Iterator<Item = String> {
    type Field = (&'static str, fn(&Row) -> Vec<&String>);
    let fields: [Field; 3] = [
        ("speaker", |row| {
            row.speaker.iter().chain(row.name.iter().filter(|_| shows_own_speaker(row))).collect()
        }),
        ("full name", |row| row.full_name.iter().collect()),
        ("voice", |row| row.voices.iter().collect()),
    ];
    fields.into_iter().flat_map(move |(what, field)| {
        let known = others.map(field).concat();
        let new = field(theirs)
            .into_iter()
            .filter(move |text| !known.is_empty() && !known.contains(text));
        new.map(move |text| format!("typed over the {what}: {text}"))
    })
}

/// A stage that one side gave a text, while the other replaced the one that it was written from.
fn unseen_change([base, ours, theirs]: [&Work; 3]) -> Option<Column> {
    let is_only =
        |one: &Work, other: &Work, stage| one[stage] != base[stage] && other[stage] == base[stage];
    let unseen = |(reviewer, writer): (&Work, &Work)| {
        let (stage, _) =
            reviewer.stages().next_back().filter(|&(stage, _)| is_only(reviewer, writer, stage))?;
        let mut earlier =
            base.stages().filter(|&(earlier, _)| earlier < stage && !writer.is_machine());
        earlier.any(|(earlier, _)| is_only(writer, reviewer, earlier)).then_some(stage)
    };
    [(ours, theirs), (theirs, ours)].into_iter().find_map(unseen)
}

/// The row whose value of a field counts, unless both have changed it.
fn pick(rows: [&Row; 3], field: fn(&Row) -> &Option<String>) -> Option<&Row> {
    let [base, own, other] = rows.map(field);
    Some(if joined(base, own, other)? == own { rows[1] } else { rows[2] })
}

fn shows_own_speaker(row: &Row) -> bool {
    let hash =
        |name| id::hash(EntryKind::Message.name(), name, row.source.as_deref().unwrap_or_default());
    hash_of(row) == row.name.as_deref().map(hash)
}

/// Of its speaker and its source, as its id has it.
fn hash_of(row: &Row) -> Option<u64> {
    row.id.as_deref().and_then(id::line_key).map(|(_, key)| key.hash)
}

fn address(row: &Row) -> (&Option<Id>, Option<u32>, Option<id::Stamp>) {
    (&row.id, row.line, row.stamp)
}

/// JSON has the source in place of a translation that is not there. `others` may know the source.
fn work_of<'a>(row: &'a Row, others: [&Row; 2]) -> Cow<'a, Work> {
    let is_source = |other: &Row| other.source.is_some() && other.source == row.work.tl;
    match row.is_in_place
        && (is_source(row) || row.source.is_none() && others.into_iter().any(is_source))
    {
        true => Cow::Owned(Work { tl: None, ..Work::clone(&row.work) }),
        false => Cow::Borrowed(&row.work),
    }
}

fn has_new_work(base: &Row, row: &Row) -> bool {
    let [old, new] = [base, row].map(|one| work_of(one, [base, row]));
    let is_typed_over = row.source.is_some() && row.source != base.source;
    is_typed_over
        || new.texts().any(|(column, text)| old[column].as_deref() != Some(text))
        || new.extras.iter().any(|extra| !extra.is_computed() && !old.extras.contains(extra))
}

/// A new row with the speaker and the source of one row, and the address of another.
fn edit_of<'a>(Listed { row, tab, is_aside }: Listed<'a>, placed: &Row, work: Work) -> Edit<'a> {
    let id = placed.id.clone().unwrap_or_default();
    let (kind, script, key) = match id::line_key(&id) {
        Some((script, key)) => (EntryKind::Message, script.into(), key),
        None => (EntryKind::Name, tab.unwrap_or_default().into(), Default::default()),
    };
    let entry = Entry {
        id,
        stamp: placed.stamp,
        script,
        key,
        speaker: row.speaker.clone().or_else(|| row.name.clone()),
        full_name: row.full_name.clone(),
        voices: row.voices.clone(),
        ..Entry::new(
            Medium::BattleFile,
            placed.line.unwrap_or(0),
            kind,
            row.source.clone().unwrap_or_default(),
        )
    };
    Edit {
        usual_name: row.name.as_deref().filter(|_| row.speaker.is_some()),
        is_aside,
        ..Edit::new(tab.unwrap_or_default(), Cow::Owned(entry), Cow::Owned(work))
    }
}

/// gettext refuses an id twice, so a row that is only kept for its text gets another number.
fn with_free_ids<'a>(mut edits: Vec<(Edit<'a>, bool)>, ours: &[Listed<'_>]) -> Vec<Edit<'a>> {
    let edited =
        FxHashSet::from_iter(edits.iter().filter_map(|(edit, _)| Some((edit.tab, edit.index()?))));
    let untouched =
        ours.iter().filter(|own| !edited.contains(&(own.tab.unwrap_or_default(), own.row.index)));
    let mut taken = FxHashSet::from_iter(untouched.filter_map(|own| own.row.id.clone()));
    taken.extend(
        edits.iter().filter(|(_, gives_way)| !gives_way).map(|(edit, _)| edit.entry.id.clone()),
    );
    let mut spare = ours.len() + edits.len();
    let mut yielding =
        Vec::from_iter(edits.iter_mut().filter(|(_, gives_way)| *gives_way).map(|(edit, _)| edit));
    yielding.sort_by_key(|edit| edit.work.fuzzy);
    for edit in yielding.into_iter().filter(|edit| !matches!(edit.target, Target::Gone { .. })) {
        let entry =
            with_free_id(Entry::clone(&edit.entry), &mut spare, |id| taken.insert(id.clone()));
        if let (Target::Row { parts, .. }, true) = (&mut edit.target, entry.id != edit.entry.id) {
            parts.push(Part::Address);
        }
        edit.entry = Cow::Owned(entry);
    }
    edits.into_iter().map(|(edit, _)| edit).collect()
}

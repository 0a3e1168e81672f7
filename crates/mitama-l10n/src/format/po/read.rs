//! Makes rows of messages.

use super::comments::{Comment, HEADER_FIELD};
use super::syntax::{Keyword, Message, Messages, unquote};
use crate::document::{Fault, Remark, Row, Sheet, Site, Sources};
use crate::id::Fingerprint;
use crate::limits::{MAX_MALFORMED, too_malformed};
use crate::text::unix_lines;
use crate::work::{Column, Extra, Work};
use mitama_diagnostic::Code;
use rustc_hash::FxHashSet;
use std::sync::Arc;

const LANGUAGE_FIELD: &str = "X-Source-Language: ";

const INCOMPLETE: &str = "this message needs its `msgctxt`, `msgid` and `msgstr`, in that order";

/// The rows, and the header as it stands.
pub(super) fn sheet(po: &str) -> Result<(Sheet, Option<String>), String> {
    let mut sheet = Sheet { unit: "line", sources: Sources::Binding, ..Sheet::default() };
    sheet.size.bytes = po.len();
    let (mut header, mut fields) = (None, String::new());
    for (index, message) in Messages::new(po).enumerate() {
        let last_field = message.pieces.iter().rfind(|piece| piece.keyword.is_some());
        let fault = match (message.fault, row(&message, index)) {
            (None, _) if message.is_header() => {
                header = Some(unix_lines(po[message.span()].into()));
                fields = last_field.map(|text| text.value.to_string()).unwrap_or_default();
                None
            }
            (None, Some(row)) => {
                sheet.size.extras += row.work.extras.len() + row.remarks.len();
                sheet.rows.push(row);
                None
            }
            (None, None) if last_field.is_none() => {
                let notes = message.pieces.iter().filter_map(|piece| loose_note(&piece.value));
                if let Some(last) = sheet.rows.last_mut() {
                    last.remarks.extend(notes);
                }
                None
            }
            (fault, _) => fault.or(last_field.map(|field| (field.line, INCOMPLETE))),
        };
        if let Some((line, fault)) = fault.filter(|_| !message.is_obsolete) {
            sheet.faults.push(Fault::error(Code::Malformed, Some(line), fault));
        }
        if let [first, ..] = &sheet.faults[..]
            && sheet.faults.len() > MAX_MALFORMED
        {
            return Err(too_malformed(first.at.unwrap_or(1), "line", &first.message));
        }
        sheet.size.rows = index;
        sheet.size.check()?;
    }
    undo_restamping(&mut sheet.rows, &fields);
    Ok((sheet, header))
}

/// `msgmerge` gives every message the stamp of the template, although it matches by ids alone. It
/// keeps the header, so a header of another version shows that the numbers of equal lines are unsure.
fn undo_restamping(rows: &mut [Row], header: &str) {
    let field = |name| header.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    let stamps = |rows: &[Row], is_wanted: fn(&Row) -> bool| {
        let stamps = rows.iter().filter(|row| is_wanted(row)).filter_map(|row| row.stamp);
        FxHashSet::from_iter(stamps.map(|stamp| stamp.script))
    };
    let is_restamped = match field(HEADER_FIELD).and_then(Fingerprint::parse) {
        Some(fingerprint) => !stamps(rows, |_| true).contains(&fingerprint),
        // Release 0.1 wrote this field and no stamps, in a file for each script.
        None if field(LANGUAGE_FIELD).is_some() && stamps(rows, |row| !row.is_aside).len() == 1 => {
            true
        }
        // Some tools drop the fields that they do not know.
        None => rows.iter().any(|row| row.is_aside && row.stamp.is_none()),
    };
    if is_restamped {
        for stamp in rows.iter_mut().filter_map(|row| row.stamp.as_mut()) {
            stamp.script = Fingerprint::UNKNOWN;
        }
    }
}

fn row(message: &Message<'_>, index: usize) -> Option<Row> {
    let (source, text) = (message.field(Keyword::Source)?, message.field(Keyword::Text)?);
    let id = message.field(Keyword::Context).map(|id| (*id.value).into());
    if id.is_none() && !message.is_obsolete {
        return None;
    }
    let mut row = Row {
        index,
        number: text.line,
        id,
        source: Some(unix_lines(source.value.to_string())),
        is_aside: message.is_obsolete,
        ..Row::default()
    };
    let mut work = Work::default();
    let (mut column, mut is_blank, mut in_old_source) = (Column::Tl, false, false);
    for comment in message.pieces.iter().filter(|piece| piece.keyword.is_none()) {
        match Comment::parse(&comment.value) {
            Comment::Note(note) => match &mut work.notes {
                Some(notes) => notes.extend(["\n", &note]),
                None => work.notes = Some(note.into()),
            },
            Comment::Text(column, text) => work[column].get_or_insert_default().push_str(&text),
            Comment::Column(stage) => column = stage,
            Comment::Blank => is_blank = true,
            Comment::Machine(mark) => work.machine = Some(mark),
            Comment::Aside => row.is_aside = true,
            Comment::Speaker(speaker) => row.speaker = Some(speaker.into()),
            Comment::FullName(name) => row.full_name = Some(name.into()),
            Comment::Voice(voice) => row.voices.push(voice.into()),
            Comment::Information => {}
            Comment::Foreign(text) => {
                row.remarks.push(Remark { site: Site::Row, text: text.into() })
            }
            Comment::Stamp(stamp) => row.stamp = Some(stamp),
            Comment::Line(line) => row.line = Some(line),
            Comment::Flags(flags) => take_flags(flags, &mut work),
            Comment::Previous(line) => {
                let (keyword, string) = line.split_at(line.find('"').unwrap_or(line.len()));
                in_old_source = keyword.trim() == "msgid" || keyword.is_empty() && in_old_source;
                if let Some(text) = unquote(string).filter(|_| in_old_source) {
                    work.old_source.get_or_insert_default().push_str(&text);
                }
            }
        }
    }
    work.notes.take_if(|notes| notes.trim().is_empty());
    if !text.value.is_empty() || is_blank {
        work[column] = Some(unix_lines(text.value.to_string()));
    } else if work.stages().next().is_some() {
        // A PO editor shows the message as untranslated, so its other stages must not be patched in.
        work.fuzzy = true;
    }
    // A PO editor takes the fuzzy flag off an edited draft, so one that is still there is meant.
    let is_still_fuzzy = work.fuzzy && work.has_text();
    let mut row = row.with(work);
    if is_still_fuzzy && row.has_spent_mark {
        Arc::make_mut(&mut row.work).fuzzy = true;
    }
    Some(row)
}

/// A comment that no message follows.
fn loose_note(comment: &str) -> Option<Remark> {
    let Comment::Note(note) = Comment::parse(comment) else { return None };
    Some(Remark { site: Site::Row, text: note.into() })
}

fn take_flags(flags: &str, work: &mut Work) {
    for flag in flags.split(',').map(str::trim).filter(|flag| !flag.is_empty()) {
        match flag {
            "fuzzy" => work.fuzzy = true,
            _ => work.extras.push(Extra::Flag(flag.into())),
        }
    }
}

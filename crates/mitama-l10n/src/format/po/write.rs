//! Writes messages section by section, so that an edit leaves the other sections as they are.

use super::comments::{self, Comment, HEADER_FIELD, OURS};
use super::syntax::{Keyword, Message, Messages, Piece, quote};
use crate::document::{Edit, Part, Target};
use crate::entry::EntryKind;
use crate::id::Fingerprint;
use crate::machine::MACHINE;
use crate::work::{Column, Extra};
use std::collections::HashMap;
use std::fmt::Write;

/// `polib` wraps a longer comment, which would break the string in it.
const COMMENT_WIDTH: usize = 76;

/// The parts of a message.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Notes,
    Work,
    Information,
    Address,
    Flags,
    Previous,
    Field(Keyword),
}

/// In the order that gettext writes them.
const SECTIONS: [Section; 9] = [
    Section::Notes,
    Section::Work,
    Section::Information,
    Section::Address,
    Section::Flags,
    Section::Previous,
    Section::Field(Keyword::Context),
    Section::Field(Keyword::Source),
    Section::Field(Keyword::Text),
];

pub(super) fn edited(po: &str, newline: &str, edits: &[Edit<'_>]) -> String {
    let changes: HashMap<_, _> =
        edits.iter().filter_map(|edit| Some((edit.index()?, edit))).collect();
    let fingerprint = edits.iter().find_map(new_fingerprint);
    let mut out = String::with_capacity(po.len() + 256 * edits.len());
    let mut done = 0;
    for (index, message) in Messages::new(po).enumerate() {
        let (span, lines) = match (changes.get(&index), fingerprint) {
            (Some(edit @ Edit { target: Target::Row { parts, .. }, .. }), _) => {
                (message.span(), changed(po, &message, edit, parts))
            }
            (Some(_), _) => {
                let span = message.span();
                (po[..span.start].trim_end().len().max(done)..span.end, String::new())
            }
            (None, Some(fingerprint)) if message.is_header() => {
                let Some(text) = message.field(Keyword::Text) else { continue };
                (text.span.clone(), restamped_header(&text.value, fingerprint))
            }
            _ => continue,
        };
        out.extend([&po[done..span.start], &lines.trim_end_matches('\n').replace('\n', newline)]);
        done = span.end;
    }
    out += &po[done..];

    let mut added = String::new();
    for edit in edits.iter().filter(|edit| matches!(edit.target, Target::New)) {
        added.clear();
        added += if out.ends_with(['\n', '\r']) { "\n" } else { "\n\n" };
        SECTIONS.into_iter().for_each(|section| write_section(&mut added, section, edit));
        match newline {
            "\n" => out += &added,
            _ => out += &added.replace('\n', newline),
        }
    }
    out
}

fn new_fingerprint(edit: &Edit<'_>) -> Option<Fingerprint> {
    edit.entry
        .stamp
        .filter(|_| edit.changes(Part::Address) && !edit.is_aside)
        .map(|stamp| stamp.script)
}

fn restamped_header(header: &str, fingerprint: Fingerprint) -> String {
    let others = header.lines().filter(|line| !line.starts_with(HEADER_FIELD));
    let mut fields = String::from_iter(others.flat_map(|line| [line, "\n"]));
    _ = writeln!(fields, "{HEADER_FIELD}{fingerprint}");
    let mut out = String::new();
    field(&mut out, Keyword::Text, &fields);
    out
}

fn changed(po: &str, message: &Message<'_>, edit: &Edit<'_>, parts: &[Part]) -> String {
    let is_new = |section| parts.iter().any(|&part| sections_of(part).contains(&section));
    let mut out = String::new();
    for section in SECTIONS {
        if is_new(section) {
            if message.is_obsolete && matches!(section, Section::Field(_)) {
                out += "#~ ";
            }
            write_section(&mut out, section, edit);
            continue;
        }
        for piece in message.pieces.iter().filter(|piece| section_of(piece) == section) {
            let lines = po[piece.span.clone()].split(['\r', '\n']).filter(|line| !line.is_empty());
            out.extend(lines.flat_map(|line| [line, "\n"]));
        }
    }
    out
}

fn sections_of(part: Part) -> &'static [Section] {
    match part {
        Part::Address => &[Section::Address, Section::Field(Keyword::Context)],
        Part::Source => &[Section::Field(Keyword::Source)],
        Part::Column(Column::Notes) => &[Section::Notes],
        Part::Extra(_) => &[Section::Flags],
        Part::Column(_) | Part::Fuzzy => {
            &[Section::Work, Section::Flags, Section::Field(Keyword::Text)]
        }
    }
}

fn section_of(piece: &Piece<'_>) -> Section {
    piece.keyword.map(Section::Field).unwrap_or_else(|| match Comment::parse(&piece.value) {
        Comment::Note(_) => Section::Notes,
        Comment::Text(..) | Comment::Column(_) | Comment::Blank | Comment::Machine(_) => {
            Section::Work
        }
        Comment::Speaker(_) | Comment::FullName(_) | Comment::Voice(_) => Section::Information,
        Comment::Aside | Comment::Information | Comment::Foreign(_) => Section::Information,
        Comment::Stamp(_) | Comment::Line(_) => Section::Address,
        Comment::Flags(_) => Section::Flags,
        Comment::Previous(_) => Section::Previous,
    })
}

fn write_section(out: &mut String, section: Section, edit: &Edit<'_>) {
    let Edit { entry, work, .. } = edit;
    match section {
        Section::Notes => {
            work.notes.iter().flat_map(|notes| notes.split('\n')).for_each(|line| note(out, line))
        }
        Section::Work => work_comments(out, edit),
        Section::Information => information(out, edit),
        Section::Address => {
            if let Some(stamp) = entry.stamp {
                _ = writeln!(out, "#. {}: {stamp}", comments::STAMP);
            }
            comment(out, &["#: ", &entry.position()]);
        }
        Section::Flags => {
            let others = work.extras.iter().filter(|extra| matches!(extra, Extra::Flag(_)));
            let flags =
                work.fuzzy.then_some("fuzzy").into_iter().chain(others.map(|flag| flag.pair().1));
            let flags = Vec::from_iter(flags);
            if !flags.is_empty() {
                comment(out, &["#, ", &flags.join(", ")]);
            }
        }
        Section::Previous => {
            if let Some(old) = &work.old_source {
                out.push_str("#| msgid ");
                quote(out, old, "");
                out.push('\n');
            }
        }
        Section::Field(keyword) => {
            let value = match keyword {
                Keyword::Context => &entry.id,
                Keyword::Source => entry.source.as_str(),
                Keyword::Text => edit.shown().map_or("", |(_, text)| text),
            };
            field(out, keyword, value);
        }
    }
}

fn note(out: &mut String, line: &str) {
    if line.starts_with(OURS) || line.contains(is_unprintable) {
        out.extend(["# ", OURS, Column::Notes.heading(), ": "]);
        quote(out, line, "");
    } else {
        out.extend([if line.is_empty() { "#" } else { "# " }, line]);
    }
    out.push('\n');
}

fn work_comments(out: &mut String, edit: &Edit<'_>) {
    let name = edit.work.name.as_deref().map(|name| (Column::Name, name));
    for (column, text) in name.into_iter().chain(edit.other_stages()) {
        column_comments(out, column, text);
    }
    edit.work.machine.iter().for_each(|mark| comment(out, &["# ", OURS, MACHINE, ": ", mark]));
    let Some((column, text)) = edit.shown() else { return };
    if column != Column::Tl {
        comment(out, &["# ", OURS, comments::COLUMN, ": ", column.heading()]);
    }
    match text {
        // gettext drops the mark of a message with an empty `msgstr`. This form is fuzzy without it.
        "" if edit.work.fuzzy => column_comments(out, column, ""),
        "" => comment(out, &["# ", OURS, comments::BLANK, ": an empty msgstr shows nothing here"]),
        _ => {}
    }
}

/// Writes a text in as many comments as it takes.
fn column_comments(out: &mut String, column: Column, text: &str) {
    let start = format!("# {OURS}{}: ", column.heading());
    let width_of = |c: char| if c.is_ascii_control() || "\"\\".contains(c) { 4 } else { 1 };
    let mut rest = text;
    loop {
        let mut width = start.len() + 2;
        let overflow = rest.char_indices().find(|&(_, character)| {
            width += width_of(character);
            width > COMMENT_WIDTH
        });
        let between_words = |(end, _): (usize, _)| rest[..end].rfind(' ').map_or(end, |at| at + 1);
        let part;
        (part, rest) = rest.split_at(overflow.map_or(rest.len(), between_words));
        out.push_str(&start);
        quote(out, part, "");
        out.push('\n');
        if rest.is_empty() {
            return;
        }
    }
}

fn information(out: &mut String, edit: &Edit<'_>) {
    if edit.is_aside {
        comment(out, &["#. ", comments::ASIDE]);
    }
    match edit.entry.kind {
        EntryKind::Message => {}
        EntryKind::Name => comment(out, &["#. ", comments::SPEAKERS_NAME]),
        kind => comment(out, &["#. ", kind.name()]),
    }
    let mut tell = |key, value: &str| comment(out, &["#. ", key, ": ", value]);
    edit.entry.speaker.iter().for_each(|speaker| tell(comments::SPEAKER, speaker));
    edit.entry.full_name.iter().for_each(|name| tell(comments::FULL_NAME, name));
    edit.entry.voices.iter().for_each(|voice| tell(comments::VOICE, voice));
    edit.reached_by.iter().for_each(|way| tell(comments::REACHED_BY, way));
}

fn is_unprintable(character: char) -> bool {
    character.is_ascii_control() && character != '\t'
}

fn comment(out: &mut String, parts: &[&str]) {
    for part in parts {
        match part.bytes().any(|byte| is_unprintable(byte.into())) {
            true => out.push_str(&part.replace(is_unprintable, " ")),
            false => out.push_str(part),
        }
    }
    out.push('\n');
}

fn field(out: &mut String, keyword: Keyword, value: &str) {
    out.extend([keyword.name(), if value.contains('\n') { " \"\"\n" } else { " " }]);
    quote(out, value, "\"\n\"");
    out.push('\n');
}

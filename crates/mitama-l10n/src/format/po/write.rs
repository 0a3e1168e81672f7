use super::{ASIDE, COLUMN, EMPTY, NAME, REACHED_BY, SPEAKERS, SPEAKERS_NAME};
use crate::export::Part;
use crate::record::Row;
use crate::work::{COLUMNS, Work};
use crate::{EntryKind, Translation, id};
use std::collections::BTreeMap;

const HEADER: &str = r#"msgid ""
msgstr ""
"Project-Id-Version: translation\n"
"PO-Revision-Date: \n"
"Last-Translator: \n"
"Language-Team: \n"
"Language: \n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"
"X-Source-Language: ja\n"
"#;

fn header(translation: &Translation<'_>, stem: &str) -> String {
    translation.headers.get(stem).map_or(HEADER, String::as_str).into()
}

pub(crate) fn write(translation: &Translation<'_>, part: &Part<'_>) -> String {
    let mut out = header(translation, part.name);
    part.rows.iter().for_each(|row| write_row(&mut out, row));
    out
}

pub(super) fn write_row(out: &mut String, row: &Row<'_>) {
    let Row { entry, work, .. } = row;
    out.push('\n');
    notes(out, work);
    if row.is_aside {
        comment(out, "#. ", ASIDE);
    }
    if entry.kind != EntryKind::Message {
        comment(out, "#. ", entry.kind.name());
    }
    entry.speaker.iter().for_each(|speaker| comment(out, "#. speaker: ", speaker));
    entry.voices.iter().for_each(|voice| comment(out, "#. voice: ", voice));
    row.reached_by.iter().for_each(|way| comment(out, &format!("#. {REACHED_BY}: "), way));
    let name = row.name.as_deref().filter(|_| row.has_own_name).map(|name| (NAME, name));
    for (key, text) in name.into_iter().chain(work.earlier()) {
        quoted_comment(out, key, text);
    }
    if let Some(last @ 1..) = work.last_column() {
        comment(out, &format!("#. {COLUMN}: "), COLUMNS[last]);
    }
    if work.text() == Some("") {
        comment(out, "#. ", EMPTY);
    }
    comment(out, "#: ", &entry.position());
    message(out, &entry.id, &entry.text, work);
}

pub(crate) fn write_speakers(translation: &Translation<'_>) -> Option<String> {
    let from_the_end = translation.catalog.entries.iter().rev();
    let first_uses: BTreeMap<&String, _> =
        from_the_end.filter_map(|entry| Some((entry.speaker.as_ref()?, entry))).collect();
    let mut out = header(translation, SPEAKERS);
    for (&speaker, entry) in &first_uses {
        let mut work = translation.speaker_work.get(speaker).cloned().unwrap_or_default();
        match (translation.speakers.name(speaker), work.text().map(String::from)) {
            (Some(name), old) => {
                if let Some(old) = old.filter(|old| work.is_fuzzy && *old != name.text) {
                    work.note(&format!("other name: {old}"));
                }
                work.set_text(Some(name.text));
                work.is_fuzzy = false;
            }
            (None, _) if !work.is_fuzzy => work.set_text(None),
            (None, _) => {}
        }
        write_speaker(&mut out, speaker, &entry.position(), &work);
    }
    (!first_uses.is_empty()).then_some(out)
}

fn write_speaker(out: &mut String, speaker: &str, position: &str, work: &Work) {
    out.push('\n');
    notes(out, work);
    comment(out, "#. ", SPEAKERS_NAME);
    comment(out, "#: ", position);
    message(out, &id::of_speaker(speaker), speaker, work);
}

pub(super) fn notes(out: &mut String, work: &Work) {
    for note in &work.notes {
        comment(out, if note.is_empty() { "#" } else { "# " }, note);
    }
}

pub(super) fn flags(out: &mut String, work: &Work) {
    let others = work.flags.iter().map(String::as_str);
    let flags = Vec::from_iter(work.is_fuzzy.then_some("fuzzy").into_iter().chain(others));
    if !flags.is_empty() {
        comment(out, "#, ", &flags.join(", "));
    }
}

pub(super) fn quoted_comment(out: &mut String, key: &str, text: &str) {
    out.extend(["#. ", key, ": ", &quoted(text, ""), "\n"]);
}

fn comment(out: &mut String, prefix: &str, text: &str) {
    out.extend([prefix, &text.replace(|c: char| c.is_control() && c != '\t', " "), "\n"]);
}

fn message(out: &mut String, id: &str, source: &str, work: &Work) {
    flags(out, work);
    if let Some(old) = &work.old_source {
        out.extend(["#| msgid ", &quoted(old, ""), "\n"]);
    }
    field(out, "msgctxt", id);
    field(out, "msgid", source);
    field(out, "msgstr", work.text().unwrap_or_default());
}

pub(super) fn field(out: &mut String, keyword: &str, value: &str) {
    let start = if value.contains('\n') { " \"\"\n" } else { " " };
    out.extend([keyword, start, &quoted(value, "\"\n\""), "\n"]);
}

/// `between_lines` goes after each line break but a last one.
fn quoted(text: &str, between_lines: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for (at, character) in text.char_indices() {
        match character {
            '\n' if at + 1 < text.len() => out.extend(["\\n", between_lines]),
            '\n' | '\t' | '\r' | '"' | '\\' => out.extend(character.escape_default()),
            _ if character.is_ascii_control() => {
                out.push_str(&format!("\\{:03o}", u32::from(character)))
            }
            _ => out.push(character),
        }
    }
    out + "\""
}

//! gettext PO. The `polib` crate panics on a line that lacks its quotes and gives no line numbers,
//! and translators edit these files by hand, so it serves only as the tests' oracle.

use crate::record::{Record, Row, line_of};
use crate::speakers::Speakers;
use crate::{EntryKind, Problem, id};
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

pub(super) fn write(rows: &[Row<'_>]) -> String {
    let mut out = String::from(HEADER);
    for Row { entry, text, .. } in rows {
        out.push('\n');
        if entry.kind != EntryKind::Message {
            comment(&mut out, "#. ", entry.kind.name());
        }
        entry.speaker.iter().for_each(|speaker| comment(&mut out, "#. speaker: ", speaker));
        entry.voices.iter().for_each(|voice| comment(&mut out, "#. voice: ", voice));
        comment(&mut out, "#: ", &entry.position());
        message(&mut out, &entry.id, &entry.text, text.unwrap_or_default());
    }
    out
}

pub(super) fn write_speakers(rows: &[Row<'_>], speakers: &Speakers) -> Option<String> {
    let from_the_end = rows.iter().rev().map(|row| row.entry);
    let first_uses: BTreeMap<&String, _> =
        from_the_end.filter_map(|entry| Some((entry.speaker.as_ref()?, entry))).collect();
    let mut out = String::from(HEADER);
    for (speaker, entry) in &first_uses {
        out.push_str("\n#. a speaker's name\n");
        comment(&mut out, "#: ", &entry.position());
        message(
            &mut out,
            &id::of_speaker(speaker),
            speaker,
            &speakers.name(speaker).map(|name| name.text).unwrap_or_default(),
        );
    }
    (!first_uses.is_empty()).then_some(out)
}

fn comment(out: &mut String, prefix: &str, text: &str) {
    out.extend([prefix, &text.replace(char::is_control, " "), "\n"]);
}

fn message(out: &mut String, id: &str, source: &str, text: &str) {
    for (keyword, value) in [("msgctxt \"", id), ("msgid \"", source), ("msgstr \"", text)] {
        out.push_str(keyword);
        if value.contains('\n') {
            out.push_str("\"\n\"");
        }
        for (at, character) in value.char_indices() {
            match character {
                '\n' if at + 1 < value.len() => out.push_str("\\n\"\n\""),
                '\n' | '\t' | '\r' | '"' | '\\' => out.extend(character.escape_default()),
                _ if character.is_ascii_control() => {
                    out.push_str(&format!("\\{:03o}", u32::from(character)))
                }
                _ => out.push(character),
            }
        }
        out.push_str("\"\n");
    }
}

/// A message being read.
#[derive(Default)]
struct Draft {
    line: usize,
    /// The line in the script, from `#:`.
    exported_line: Option<u32>,
    /// `msgctxt`, `msgid` and `msgstr`, as far as they have come.
    fields: [Option<String>; 3],
    fuzzy: bool,
    damaged: bool,
}

pub(super) fn read(label: &str, po: &str, problems: &mut Vec<Problem>) -> Vec<Record> {
    let (mut drafts, mut draft) = (Vec::new(), Draft::default());
    for (text, line) in po.lines().map(str::trim).zip(1..).filter(|(text, _)| !text.is_empty()) {
        let (keyword, rest) = text.split_at(text.find(['"', ' ', '\t']).unwrap_or(text.len()));
        let field = ["msgctxt", "msgid", "msgstr"].iter().position(|known| *known == keyword);
        let latest = draft.fields.iter().rposition(Option::is_some);
        if text.starts_with('#') && latest == Some(2) || field.is_some() && field <= latest {
            drafts.push(std::mem::take(&mut draft));
        }
        let outcome = match (text.strip_prefix('#'), field, latest) {
            (Some(comment), ..) => {
                let position = comment.strip_prefix(':').and_then(line_of);
                draft.exported_line = position.or(draft.exported_line);
                // The flags of an obsolete message are not those of the next.
                let flags = comment.strip_prefix(',').unwrap_or_default();
                draft.fuzzy = !comment.starts_with('~')
                    && (draft.fuzzy || flags.split(',').any(|flag| flag.trim() == "fuzzy"));
                Ok(())
            }
            (_, Some(field), _) => {
                draft.line = line;
                unquote(rest.trim_start(), draft.fields[field].insert(String::new()))
            }
            (_, None, Some(field)) if keyword.is_empty() => {
                unquote(rest, draft.fields[field].get_or_insert_default())
            }
            _ => Err("expected `msgctxt`, `msgid`, `msgstr`, a quoted line or a comment"),
        };
        if let Err(message) = outcome {
            problems.push(Problem::error("malformed", format!("{label}: line {line}"), message));
            draft.damaged = true;
        }
    }
    drafts.push(draft);

    let is_skipped = |draft: &&Draft| matches!(&draft.fields, [Some(_), _, Some(text)] if draft.fuzzy && !text.is_empty());
    if let count @ 1.. = drafts.iter().filter(is_skipped).count() {
        problems.push(Problem::warning(
            "fuzzy",
            label,
            format!("fuzzy translations are skipped: {count}"),
        ));
    }

    let record = |Draft { line, exported_line, fields, fuzzy, .. }: Draft| {
        let place = format!("{label}: line {line}");
        match fields {
            [None, None, None] => None,
            [None, Some(source), Some(_)] if source.is_empty() => None,
            [id @ Some(_), source @ Some(_), Some(text)] => Some(Record {
                place,
                id,
                source,
                texts: Vec::from_iter(Some(text).filter(|text| !text.is_empty() && !fuzzy)),
                line: exported_line,
                ..Record::default()
            }),
            _ => {
                problems.push(Problem::error(
                    "malformed",
                    place,
                    "this message needs its `msgctxt`, `msgid` and `msgstr`, in that order",
                ));
                None
            }
        }
    };
    drafts.into_iter().filter(|draft| !draft.damaged).filter_map(record).collect()
}

fn unquote(quoted: &str, out: &mut String) -> Result<(), &'static str> {
    const QUOTES: &str =
        "expected text in straight double quotes, with `\\\"` for a quote inside it";
    let (mut rest, mut bytes) = (quoted.strip_prefix('"').ok_or(QUOTES)?, Vec::new());
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\']).ok_or(QUOTES)?);
        bytes.extend_from_slice(plain.as_bytes());
        let Some(escape) = special.strip_prefix('\\') else {
            out.push_str(str::from_utf8(&bytes).map_err(|_| "these escapes do not spell UTF-8")?);
            return if special == "\"" { Ok(()) } else { Err(QUOTES) };
        };
        let digits = escape.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
        let named = || {
            let index = b"ntr\"\\abfv"
                .iter()
                .position(|letter| escape.as_bytes().first() == Some(letter))?;
            Some(b"\n\t\r\"\\\x07\x08\x0C\x0B"[index])
        };
        let byte = u8::from_str_radix(&escape[..digits], 8).ok().or_else(named);
        bytes.push(byte.ok_or("this `\\` starts no escape; write `\\\\` for a backslash")?);
        rest = &escape[digits.max(1)..];
    }
}

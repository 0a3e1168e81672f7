//! Changes messages line by line, so that every other line stays as it is.

use super::read::{Message, messages};
use super::{EMPTY, NAME, write};
use crate::revise::{Edit, Field};
use crate::work::Work;

pub(crate) fn edit(po: &str, newline: &str, edits: &[Edit<'_>]) -> String {
    let messages = messages(po, &mut |_, _| {});
    let lines = Vec::from_iter(po.split_inclusive('\n'));
    let (mut out, mut done) = (String::new(), 0);
    for (index, edit) in edits.iter().filter_map(|edit| Some((edit.index?, edit))) {
        let message = &messages[index];
        out.extend(lines[done..message.lines.start].iter().copied());
        let own = lines[message.lines.clone()].iter();
        let mut own = Vec::from_iter(own.map(|line| line.trim_end_matches(['\r', '\n']).into()));
        for &field in &edit.fields {
            change(&mut own, field, edit, message);
        }
        out.extend(own.iter().flat_map(|line| [line, newline]));
        done = message.lines.end;
    }
    out.extend(lines[done..].iter().copied());
    for edit in edits.iter().filter(|edit| edit.index.is_none()) {
        out += if out.is_empty() || out.ends_with('\n') { "" } else { newline };
        let added = written(|out| write::write_row(out, &edit.row));
        out.extend(added.iter().flat_map(|line| [line, newline]));
    }
    out
}

fn change(lines: &mut Vec<String>, field: Field, Edit { row, .. }: &Edit<'_>, old: &Message) {
    let starts = |line: &String, mark: &str| line.trim_start().starts_with(mark);
    let work = &*row.work;
    let (at, new) = match field {
        Field::Text => {
            lines.truncate(lines.len() - (old.lines.end - old.field_line));
            lines.retain(|line| !(starts(line, "#.") && line.contains(EMPTY)));
            // An empty `msgstr` would turn the earlier columns into notes.
            let has_earlier = old.record.work.text().is_some();
            let text = work.text().unwrap_or(if has_earlier { &row.entry.text } else { "" });
            (lines.len(), written(|out| write::field(out, "msgstr", text)))
        }
        Field::Fuzzy => {
            lines.retain(|line| !starts(line, "#,"));
            let at = lines.iter().position(|line| starts(line, "#|") || !starts(line, "#"));
            let flags = Work { is_fuzzy: work.is_fuzzy, ..old.record.work.clone() };
            (at.unwrap_or(0), written(|out| write::flags(out, &flags)))
        }
        Field::Notes => {
            // Other tools' `#.` comments are read as notes, and stay what they are.
            let mut unwritten = work.clone();
            lines.retain(|line| {
                let Some(note) = Message::of_comment(line).work.notes.pop() else { return true };
                let kept = unwritten.notes.iter().position(|own| *own == note);
                kept.filter(|_| starts(line, "#.")).map(|at| unwritten.notes.remove(at)).is_some()
            });
            (0, written(|out| write::notes(out, &unwritten)))
        }
        Field::Name => {
            lines.retain(|line| Message::of_comment(line).name.is_none());
            let at = lines.iter().position(|line| !starts(line, "# "));
            let name = row.name.iter();
            let new = written(|out| name.for_each(|name| write::quoted_comment(out, NAME, name)));
            (at.unwrap_or(0), new)
        }
    };
    lines.splice(at..at, new);
}

fn written(write: impl FnOnce(&mut String)) -> Vec<String> {
    let mut out = String::new();
    write(&mut out);
    out.lines().map(Into::into).collect()
}

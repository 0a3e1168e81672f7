//! Where in the story each entry stands.

use mitama_l10n::{Catalog, Entry, Story};
use mitama_routes::Outline;
use mitama_vm::{Op, Program};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) fn story(program: &Program, starts: &[usize], catalog: &Catalog) -> Story {
    let outline = Outline::new(program, starts);
    let mut story = Story::default();
    story
        .scripts
        .extend(outline.scripts().into_iter().map(|script| program.scripts()[script].name.clone()));

    let mut choices = BTreeMap::<_, Option<Arc<str>>>::new();
    for entries in catalog.entries().chunk_by(|a, b| a.script == b.script) {
        let Some(script) = program.script(&entries[0].script) else { continue };
        for entry in entries {
            let address = address_in(program, script, entry);
            let Some(choice) = address.and_then(|address| outline.choice_before(address)) else {
                continue;
            };
            let words = choices.entry(choice).or_insert_with(|| describe(program, choice));
            story.reached_by.extend(words.clone().map(|words| (entry.id.clone(), words)));
        }
    }
    story
}

fn describe(program: &Program, (menu, option): (usize, usize)) -> Option<Arc<str>> {
    let Op::Menu(choices) = &program.ops()[menu] else { return None };
    let (script, choice) = (program.place(menu).script, &choices[option]);
    Some(format!("「{}」 at {script}:{}", choice.text, choice.line).into())
}

/// The first op of an entry. Battle text has none.
pub(crate) fn address_of(program: &Program, entry: &Entry) -> Option<usize> {
    address_in(program, program.script(&entry.script)?, entry)
}

fn address_in(program: &Program, script: usize, entry: &Entry) -> Option<usize> {
    let ops = program.scripts()[script].ops.clone();
    let before =
        program.sources()[ops.clone()].partition_point(|source| source.end_line < entry.line);
    Some(ops.start + before).filter(|address| ops.contains(address))
}

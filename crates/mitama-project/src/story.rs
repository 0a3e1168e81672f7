//! Where in the story each entry stands.

use mitama_l10n::{Catalog, Entry, Story};
use mitama_routes::Outline;
use mitama_vm::{Op, Program};
use std::collections::HashMap;
use std::sync::Arc;

pub(crate) fn story(program: &Program, starts: &[usize], catalog: &Catalog) -> Story {
    let outline = Outline::new(program, starts);
    let mut story = Story::default();
    story
        .scripts
        .extend(outline.scripts().into_iter().map(|script| program.scripts()[script].name.clone()));

    let mut choices = HashMap::<_, Option<Arc<str>>>::new();
    for entry in catalog.entries() {
        let Some(choice) = address_of(program, entry).and_then(|at| outline.choice_before(at))
        else {
            continue;
        };
        let words = choices.entry(choice).or_insert_with(|| describe(program, choice));
        story.reached_by.extend(words.clone().map(|words| (entry.id.clone(), words)));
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
    let ops = program.scripts()[program.script(&entry.script)?].ops.clone();
    let before =
        program.sources()[ops.clone()].partition_point(|source| source.end_line < entry.line);
    Some(ops.start + before).filter(|address| ops.contains(address))
}

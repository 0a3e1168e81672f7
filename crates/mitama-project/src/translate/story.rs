//! Where in the story each entry stands.

use crate::Project;
use mitama_l10n::{Entry, Story};
use mitama_routes::Outline;
use mitama_vm::Op;

impl Project {
    pub(crate) fn story(&self) -> &Story {
        self.story.get_or_init(|| {
            let program = self.program();
            let outline = Outline::new(program, &self.starts().unwrap_or_default());
            let reached_by = |entry: &Entry| {
                let (menu, option) = outline.choice_before(self.address_of(entry)?)?;
                let Op::Menu(choices) = &program.ops()[menu] else { return None };
                let (script, choice) = (program.place(menu).script, &choices[option]);
                Some((entry.id.clone(), format!("「{}」 at {script}:{}", choice.text, choice.line)))
            };
            let mut story = Story::default();
            story.scripts.extend(
                outline.scripts().into_iter().map(|script| program.scripts()[script].name.clone()),
            );
            story
                .reached_by
                .extend(self.translation().catalog().entries().iter().filter_map(reached_by));
            story
        })
    }

    pub(crate) fn story_order(&self) -> &[String] {
        &self.story().scripts
    }

    /// The first op of an entry. Battle text has none.
    pub(crate) fn address_of(&self, entry: &Entry) -> Option<usize> {
        let program = self.program();
        let ops = program.scripts()[program.script(&entry.script)?].ops.clone();
        let before =
            program.sources()[ops.clone()].partition_point(|source| source.end_line < entry.line);
        Some(ops.start + before).filter(|address| ops.contains(address))
    }
}

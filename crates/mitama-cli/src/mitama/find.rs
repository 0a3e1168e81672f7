use super::project::GameOptions;
use super::translation::Shown;
use crate::console::{self, Console, printable};
use anyhow::Result;
use mitama_project::{Hit, Query};

/// Find lines by text or speaker, the uses of a variable or an asset, or what is never used
#[derive(clap::Args, Debug)]
#[command(
    override_usage = "mitama find [OPTIONS] <GAME> [TEXT]",
    group = clap::ArgGroup::new("query").required(true).multiple(true),
    after_help = "Examples:
  mitama find game/ \"lighthouse\"
  mitama find game/ --speaker 澪
  mitama find game/ --variable 9
  mitama find game/ --asset BG001 --json
  mitama find game/ --unused"
)]
pub(super) struct Find {
    #[command(flatten)]
    game: GameOptions,
    /// Part of a message, an option or a title; case, width, spaces and line breaks are ignored
    #[arg(group = "query")]
    text: Option<String>,
    /// Only what this person says
    #[arg(long, value_name = "NAME", group = "query")]
    speaker: Option<String>,
    /// Every read and write of a variable; Mitama's flag 9 is 9 or flag9
    #[arg(long, value_name = "NAME", group = "query")]
    variable: Option<String>,
    /// Every use of a picture or a sound
    #[arg(long, value_name = "NAME", group = "query")]
    asset: Option<String>,
    /// Assets that no script names, and variables that are only written or only read
    #[arg(long, group = "query")]
    unused: bool,
    #[command(flatten)]
    translation: Shown,
    /// Print one JSON object per hit
    #[arg(long)]
    json: bool,
}

impl Find {
    pub fn run(self, console: &Console) -> Result<()> {
        let project = self.translation.apply(console, self.game.salvage(console)?)?;
        console.errors(project.damaged_text());
        let (text, speaker) = (self.text.as_deref(), self.speaker.as_deref());
        let queries = [
            text.or(speaker.map(|_| "")).map(|text| Query::Text { text, speaker }),
            self.variable.as_deref().map(Query::Variable),
            self.asset.as_deref().map(Query::Asset),
            self.unused.then_some(Query::Unused),
        ];
        for query in queries.into_iter().flatten() {
            let found = project.find(query)?;
            console.errors(&found.damaged);
            found.doubts.iter().for_each(|doubt| console.warn(doubt));
            if found.hits.is_empty() && found.doubts.is_empty() {
                console.say("nothing was found");
            }
            console::print(|out| {
                found.hits.iter().try_for_each(|hit| match self.json {
                    true => console::write_json_line(&mut *out, hit),
                    false => {
                        writeln!(out, "{}", printable(&describe(hit, query)).replace('\n', " "))
                    }
                })
            })?;
        }
        Ok(())
    }
}

fn describe(hit: &Hit, query: Query<'_>) -> String {
    let Hit { kind, text, .. } = hit;
    let Some((script, line)) = hit.script.as_ref().zip(hit.line) else {
        return format!("{}  no script names it", hit.file.as_ref().unwrap_or(text));
    };
    let what = match (&hit.speaker, &hit.variable) {
        (Some(speaker), _) => format!("{speaker}: "),
        (_, Some(variable)) if query == Query::Unused && *kind == "read" => {
            format!("{variable} is read but never written: ")
        }
        (_, Some(variable)) if query == Query::Unused => {
            format!("{variable} is written but never read: ")
        }
        _ if *kind == "message" => String::new(),
        _ => format!("({kind}) "),
    };
    let mark = if hit.machine { "  [machine draft]" } else { "" };
    format!("{script}:{line}  {what}{text}{mark}")
}

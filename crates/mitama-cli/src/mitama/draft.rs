use super::project::GameOptions;
use super::translation::{read_whole, report};
use crate::console::{self, Console, count, printable};
use anyhow::Result;
use mitama_project::{Drafted, Estimate, Project, Server, ToDraft};
use serde::Serialize;
use std::ops::ControlFlow;
use std::path::PathBuf;

/// Fill lines from their repeats or from a language model; a person's text is never replaced
#[derive(clap::Args, Debug)]
#[command(after_help = "A key is read from the environment variable MITAMA_API_KEY.

Examples:
  mitama draft game/ work/
  mitama draft game/ work/ --server http://localhost:8080/v1 --model qwen3 --dry-run
  mitama draft game/ work/ --server http://localhost:8080/v1 --model qwen3 --script yr1_00")]
pub(super) struct Draft {
    #[command(flatten)]
    game: GameOptions,
    /// The translation's folder
    dir: PathBuf,
    /// Fill only this script; may be repeated
    #[arg(long, value_name = "SCRIPT")]
    script: Vec<String>,
    /// Send the game's text to this OpenAI-compatible API, and keep its answers as drafts
    #[arg(long, value_name = "URL", requires = "model")]
    server: Option<String>,
    /// The server's name for the model
    #[arg(long, value_name = "NAME", requires = "server")]
    model: Option<String>,
    /// Say what would be done and sent, and write and send nothing
    #[arg(long)]
    dry_run: bool,
    /// Print JSON: how many lines were repeated, drafted and failed
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Counts<T> {
    failed: usize,
    #[serde(flatten)]
    rest: T,
}

impl Draft {
    pub fn run(self, console: &Console) -> Result<()> {
        let named = self.server.as_ref().zip(self.model.as_ref());
        let server = named.map(|(url, model)| Server::new(url, model)).transpose()?;
        let mut project = self.game.open(console)?;
        read_whole(console, &mut project, &self.dir)?;
        let Some(server) = server else { return self.repeat(console, &mut project) };
        if !project.stored_settings()?.contains_key("language") {
            console.note("the drafts are in English, since mitama.toml sets no `language`");
        }
        let wanted = ToDraft::Scripts(self.script.clone());
        match self.dry_run {
            true => self.tell_estimate(project.estimate_draft(&wanted)?),
            false => self.ask(console, &mut project, &wanted, &server),
        }
    }

    fn repeat(&self, console: &Console, project: &mut Project) -> Result<()> {
        let mut saves = project.repeats(&self.script)?;
        if !self.dry_run {
            let passed_over = project.save_lines(&saves)?.passed_over;
            saves.retain(|save| !passed_over.contains(&save.id));
        }
        if self.json {
            return console::print_json(
                &serde_json::json!({"repeated": saves.len(), "drafted": 0, "failed": 0}),
            );
        }
        let fuzzy = saves.iter().filter(|save| save.mine.fuzzy).count();
        console.say(format_args!(
            "{} {} from repeats: {} as done, and {fuzzy} as needing work (fuzzy)",
            if self.dry_run { "would fill" } else { "filled" },
            count(saves.len(), "line"),
            saves.len() - fuzzy
        ));
        Ok(())
    }

    fn tell_estimate(&self, estimate: Estimate) -> Result<()> {
        if self.json {
            return console::print_json(&Counts { failed: 0, rest: estimate });
        }
        console::print(|out| {
            if let Some(request) = &estimate.first_request {
                writeln!(out, "The first request:\n\n{}\n", printable(request))?;
            }
            if let Some(lines) = &estimate.first_scene {
                writeln!(out, "After the names, the first scene:\n\n{}\n", printable(lines))?;
            }
            writeln!(
                out,
                "would fill {} from repeats, and draft {} in {} of {}; passages that repeat save {} more",
                count(estimate.repeated, "line"),
                estimate.drafted,
                count(estimate.requests, "request"),
                count(estimate.characters, "character"),
                estimate.characters_saved
            )
        })
    }

    fn ask(
        &self,
        console: &Console,
        project: &mut Project,
        wanted: &ToDraft,
        server: &Server,
    ) -> Result<()> {
        let (mut latest, bar) = (Drafted::default(), console.bar());
        let outcome = project.draft(wanted, server, |now| {
            if now.waiting != latest.waiting {
                now.waiting
                    .iter()
                    .for_each(|reason| console.note(format_args!("waiting, since {reason}")));
            }
            let done = now.drafted + now.failures.len();
            bar.set_length((done + now.left) as u64);
            bar.set_position(done as u64);
            bar.set_message(count(now.tokens as usize, "token"));
            latest.clone_from(now);
            ControlFlow::Continue(())
        });
        drop(bar);
        if self.json {
            console::print_json(&Counts { failed: latest.failures.len(), rest: &latest })?;
        } else if outcome.is_ok() || latest.repeated + latest.drafted + latest.requests > 0 {
            report(console, &latest.failures);
            console.say(format_args!(
                "filled {} from repeats, drafted {}, and failed {}, with {} and {}",
                count(latest.repeated, "line"),
                latest.drafted,
                latest.failures.len(),
                count(latest.requests, "request"),
                count(latest.tokens as usize, "token")
            ));
        }
        Ok(outcome.map(drop)?)
    }
}

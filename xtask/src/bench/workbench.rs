//! A team's tools on a whole game, and on one of nine times the size.

use super::{Options, cost, fastest, story, times};
use crate::commands::Commands;
use anyhow::{Context, Result};
use mitama_project::{Column, Format, Project, Replace, Settings, Source};
use std::collections::BTreeSet;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::time::Instant;

const TERMS: usize = 2_000;
const REPLACED: usize = 15_000;

/// The limit for a translation leaves room for just this multiple of the generated game.
const LARGER: usize = 9;

pub(super) fn run(commands: &Commands, scratch: &Path, options: &Options) -> Result<()> {
    let [small, large] = ["usual", "large"].map(|name| scratch.join(name));
    story::write(&small, story::SCRIPTS)?;
    let game = options.game.as_ref().unwrap_or(&small);
    for format in [Format::Json, Format::Po, Format::Xlsx] {
        let work = scratch.join(format!("workbench-{}", format.extension()));
        let mut project = translated(game, &work, format, &options.dictionary)?;
        let status = || cost(&mut commands.command("mitama", &[&"status", game, &work]), || {});
        let without = status()?;
        add_lists(&mut project, &work, &options.dictionary)?;
        let job = format!("`status` with a glossary and spelling, {}", format.extension());
        times(&job, status()?, "without them", without);
        if format == Format::Po {
            println!(
                "| Suggestions for a line, the slowest of 1,000 | {:.1} ms | | |",
                1e3 * suggesting(&project)
            );
            proofread(&project)?;
        }
        let (lines, seconds) = replacing(&mut project)?;
        let share = seconds / without.seconds;
        println!(
            "| Replace in {lines} lines and save, {} | {seconds:.2} s | `status`: {without} | {share:.2}× the time |",
            format.extension()
        );
    }

    story::write(&large, LARGER * story::SCRIPTS)?;
    let [small, large] = [small, large].map(|game| growth(&game, &options.dictionary));
    for ((job, small), (_, large)) in small?.into_iter().zip(large?) {
        println!(
            "| {job}, on {LARGER} times the game | {large:.3} s | on the game: {small:.3} s | {:.1}× the time |",
            large / small
        );
    }
    Ok(())
}

fn growth(game: &Path, dictionary: &Path) -> Result<[(&'static str, f64); 3]> {
    let work = game.with_extension("work");
    let mut project = translated(game, &work, Format::Po, dictionary)?;
    add_lists(&mut project, &work, dictionary)?;
    let status = fastest(2, || project.status());
    Ok([
        ("`status`", status),
        ("Suggestions", suggesting(&project)),
        ("Replacing in a quarter of the lines", replacing(&mut project)?.1),
    ])
}

/// Every line gets words of the dictionary, and one in a hundred a misspelt one.
fn translated(game: &Path, work: &Path, format: Format, dictionary: &Path) -> Result<Project> {
    let listed =
        fs::read_to_string(dictionary).with_context(|| dictionary.display().to_string())?;
    let words = listed.lines().filter_map(|line| line.split('/').next());
    let words = Vec::from_iter(
        words.filter(|word| word.len() < 8 && word.bytes().all(|byte| byte.is_ascii_lowercase())),
    );
    let mut project = Project::open(game, Default::default())?;
    let entries = Vec::from_iter(project.entries());
    for (index, entry) in entries.iter().enumerate() {
        let word = |at: usize| {
            words[BuildHasherDefault::<DefaultHasher>::new().hash_one((&entry.source, at)) as usize
                % words.len()]
        };
        let page = |page: &str| Vec::from_iter((0..=page.chars().count() / 4).map(word)).join(" ");
        let mut text = Vec::from_iter(entry.source.split("￥\n").map(page)).join("￥\n");
        text += if index % 100 == 1 { "qz" } else { "" };
        text += if index % (entries.len() / REPLACED).clamp(1, 4) == 0 { " Kaede" } else { "" };
        project.set_entry(&entry.id, Some(&text))?;
    }
    project.export(format, &[])?.write(work)?;
    project.read_translation(&Source::folder(work), Settings::default())?;
    Ok(project)
}

/// The terms are runs of five letters from all over the game.
fn add_lists(project: &mut Project, work: &Path, dictionary: &Path) -> Result<()> {
    let runs = project.entries().step_by(7).map(|entry| {
        String::from_iter(
            entry
                .source
                .chars()
                .filter(|letter| letter.is_alphabetic())
                .skip(entry.line as usize % 5)
                .take(5),
        )
    });
    let mut sources = BTreeSet::new();
    for run in runs.filter(|run| run.chars().count() == 5) {
        sources.extend((sources.len() < TERMS).then_some(run));
    }
    let rows = String::from_iter(sources.iter().map(|source| format!("{source},Kaede,Kaeda\n")));
    fs::write(work.join("glossary.csv"), format!("Source,Translation,Avoid\n{rows}"))?;
    fs::write(work.join("mitama.toml"), format!("dictionary = '{}'", dictionary.display()))?;
    Ok(project.refresh().map(drop)?)
}

fn suggesting(project: &Project) -> f64 {
    let entries = Vec::from_iter(project.entries());
    let sample = entries.iter().step_by(entries.len().div_ceil(1000));
    sample.map(|entry| fastest(2, || project.suggestions(&entry.id))).fold(0.0, f64::max)
}

fn replacing(project: &mut Project) -> Result<(usize, f64)> {
    let start = Instant::now();
    let saved = project.save_lines(&project.replacements(&Replace::new("Kaede", "Maple")))?;
    Ok((saved.undo.len(), start.elapsed().as_secs_f64()))
}

fn proofread(project: &Project) -> Result<()> {
    let start = Instant::now();
    let proofs = project.proofreading(Column::Tlc)?;
    let (shown, covered) = (proofs.len(), proofs.iter().filter(|proof| !proof.is_lead_in).count());
    let (seconds, ratio) = (start.elapsed().as_secs_f64(), shown as f64 / covered as f64);
    println!(
        "| Lines that proofreading shows, planned in {seconds:.1} s | {shown} | lines covered: {covered} | {ratio:.3}× |"
    );
    Ok(())
}

//! Machine drafts of a whole game, from a server that answers at once.

use super::{Options, story};
use crate::commands::Commands;
use anyhow::{Context, Result, ensure};
use mitama_project::{Entry, EntryKind, Project};
use serde_json::{Map, Value, json};
use std::collections::{HashMap, HashSet};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::mpsc::{Sender, channel};
use std::time::Instant;

/// As the command has them.
const BATCH: usize = 20;
const CONTEXT: usize = 8;

/// Some messages, and how many of them come before the first that is to be translated.
type Batch = (Vec<String>, usize);

pub(super) fn run(commands: &Commands, scratch: &Path, options: &Options) -> Result<()> {
    let generated = scratch.join("drafted");
    story::write(&generated, story::SCRIPTS)?;
    let game = options.game.as_ref().unwrap_or(&generated);
    let (listener, (log, batches)) = (TcpListener::bind("127.0.0.1:0")?, channel());
    let url = format!("http://{}/v1", listener.local_addr()?);
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let log = log.clone();
            std::thread::spawn(move || while answer(&stream, &log).is_some() {});
        }
    });

    let entries = Vec::from_iter(Project::open(game, Default::default())?.entries());
    for format in ["json", "po", "xlsx"] {
        let work = scratch.join(format!("drafts-{format}"));
        let export = Instant::now();
        commands.run("mitama", &[&"export", game, &work, &"--format", &format])?;
        let export = export.elapsed().as_secs_f64();
        let draft = |mode: &str| -> Result<Value> {
            let mut command =
                commands.command("mitama", &[&"draft", game, &work, &"--json", &"--model", &"m"]);
            let output = command.args(["--server", &url]).args(mode.split_whitespace()).output()?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Ok(serde_json::from_slice(&output.stdout)?)
        };
        let (estimate, start) = (draft("--dry-run")?, Instant::now());
        let (counts, seconds) = (draft("")?, start.elapsed().as_secs_f64());
        ensure!(counts["failed"] == 0, "{}", counts["failures"][0]);
        println!(
            "| Draft {} lines in {} requests, {format} | {seconds:.1} s | `export`: {export:.2} s | {:.0}× the time |",
            counts["drafted"],
            counts["requests"],
            seconds / export
        );
        if format == "json" {
            let all: usize = entries.iter().map(|entry| entry.source.chars().count()).sum();
            let saved = estimate["characters_saved"].as_f64().context("no count of characters")?;
            println!(
                "| Characters that repeats save | {saved} | of {all} | {:.1}% |",
                100.0 * saved / all as f64
            );
            compare_contexts(
                &Vec::from_iter(batches.try_iter()),
                &entries,
                &true_pairs(commands, game, &entries)?,
            );
        }
    }
    Ok(())
}

fn compare_contexts(ours: &[Batch], entries: &[Entry], pairs: &HashSet<[String; 2]>) {
    let read = HashSet::<_>::from_iter(pairs.iter().map(|[_, text]| text));
    let messages = Vec::from_iter(entries.iter().filter(|entry| entry.kind == EntryKind::Message));
    let mut in_file_order = Vec::new();
    for script in messages.chunk_by(|one, next| one.script == next.script) {
        for start in (0..script.len()).step_by(BATCH) {
            let lines = &script[start.saturating_sub(CONTEXT)..script.len().min(start + BATCH)];
            in_file_order.push((
                Vec::from_iter(lines.iter().map(|entry| plain(&entry.source))),
                start.min(CONTEXT),
            ));
        }
    }
    let is_true = |pair: &[String]| pairs.contains(&[pair[0].clone(), pair[1].clone()]);
    type Test<'t> = &'t dyn Fn(&Batch) -> bool;
    let tests: [(&str, Test<'_>); 2] = [
        ("whose first line follows its true predecessor", &|(lines, first)| {
            *first > 0 && is_true(&lines[first - 1..])
        }),
        ("in which every line does", &|(lines, first)| *first > 0 && lines.windows(2).all(is_true)),
    ];
    for (what, test) in tests {
        let [ours, others] = [ours, &in_file_order].map(|batches| {
            let reached = Vec::from_iter(batches.iter().filter(|(lines, first)| {
                lines.get(*first).is_some_and(|line| read.contains(line))
            }));
            100.0 * reached.iter().filter(|batch| test(batch)).count() as f64 / reached.len() as f64
        });
        println!("| Batches {what} | {ours:.1}% | in file order: {others:.1}% | |");
    }
}

/// Each two messages that `play` shows one after the other, on the walkthrough's runs.
fn true_pairs(commands: &Commands, game: &Path, entries: &[Entry]) -> Result<HashSet<[String; 2]>> {
    let sources =
        HashMap::<_, _>::from_iter(entries.iter().map(|entry| (&*entry.id, plain(&entry.source))));
    let guide: Value = serde_json::from_str(
        &commands.run("mitama", &[&"walkthrough", &game, &"--cover", &"messages", &"--json"])?,
    )?;
    let mut pairs = HashSet::new();
    for run in guide["runs"].as_array().context("no runs")? {
        let [start, route] = ["start", "route"].map(|key| run[key].as_str().unwrap_or_default());
        let events = commands
            .command("mitama", &[&"play", &game, &"--json", &"--start", &start, &"--route", &route])
            .output()?;
        let events = String::from_utf8(events.stdout)?;
        let events = events.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let mut said = Vec::from_iter(
            events
                .filter(|event| event["event"] == "say")
                .filter_map(|event| sources.get_key_value(event["id"].as_str()?)),
        );
        said.dedup();
        pairs.extend(said.windows(2).map(|pair| [pair[0].1.clone(), pair[1].1.clone()]));
    }
    Ok(pairs)
}

fn plain(text: &str) -> String {
    text.replace(['\n', '\u{3000}'], "")
}

fn answer(mut stream: &TcpStream, log: &Sender<Batch>) -> Option<()> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let length = head
        .to_lowercase()
        .lines()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok())?;
    let mut body = vec![0; length];
    reader.read_exact(&mut body).ok()?;
    let body: Value = serde_json::from_slice(&body).ok()?;
    let scene: Value = serde_json::from_str(body["messages"][1]["content"].as_str()?).ok()?;
    let lines = scene["lines"].as_array()?;

    let messages = || lines.iter().filter(|line| line["kind"].is_null());
    let first = messages().take_while(|line| line["key"].is_null()).count();
    log.send((messages().filter_map(|line| Some(plain(line["text"].as_str()?))).collect(), first))
        .ok()?;
    let page = |page: &str| "word ".repeat(1 + page.chars().count() / 4).trim().to_owned();
    let translated = |line: &Value| {
        let text = Vec::from_iter(line["text"].as_str()?.split('￥').map(page)).join("￥");
        Some((line["key"].as_str()?.into(), text.into()))
    };
    let content = Value::from(Map::from_iter(lines.iter().filter_map(translated))).to_string();
    let body = json!({"choices": [{"message": {"content": content}}]}).to_string();
    stream
        .write_all(
            format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes(),
        )
        .ok()
}

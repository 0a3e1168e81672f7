//! Parsing, playing and checking a whole game.

use super::{Cost, bit_diagrams, cost, fastest, speeds, story, times};
use crate::commands::Commands;
use crate::reference;
use anyhow::{Context, Result, bail, ensure};
use mitama_game::{Content, Game};
use mitama_routes::{Analysis, Verdict, entry_points};
use mitama_script::Script;
use mitama_vm::{Decision, EventKind, Machine, Program, Question};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use std::path::Path;

pub(super) fn run(commands: &Commands, scratch: &Path, given: Option<&Path>) -> Result<()> {
    let (generated, tenfold) = (scratch.join("game"), scratch.join("tenfold"));
    story::write(&generated, story::SCRIPTS)?;
    story::write(&tenfold, 10 * story::SCRIPTS)?;
    let path = given.unwrap_or(&generated);
    let game = Game::open(path)?;
    let (program, Content::Scripts(files)) = (game.program(), game.content()) else {
        bail!("expected a game of Mitama")
    };

    parse(&files.iter().map(|file| file.script.as_bytes()).collect::<Vec<_>>());
    println!(
        "| Loading the whole game | {:.0} ms | | |",
        1e3 * fastest(9, || Game::open(path).map(|game| game.program()))
    );
    let start = game.start(&program).context("the game has no start")?;
    let statements = play(&program, start, true)?;
    println!(
        "| Playing at random | {:.0} M statements/s | | |",
        statements as f64 / fastest(5, || play(&program, start, false)) / 1e6
    );

    solve(&program)?;
    let check = |game: &Path| cost(&mut commands.command("mitama", &[&"check", &game]), || {});
    println!("| `mitama check` | {} | | |", check(path)?);
    times(
        "`mitama check`, ten times as long a game",
        check(&tenfold)?,
        "the generated game",
        check(&generated)?,
    );
    ask(commands, path, check(path)?)?;
    super::team::run(commands, scratch, path)
}

fn ask(commands: &Commands, game: &Path, checking: Cost) -> Result<()> {
    let jobs: [&[&str]; 5] = [
        &["find", "あした"],
        &["find", "--variable", "9"],
        &["find", "--unused"],
        &["survey"],
        &["walkthrough", "--cover", "messages", "--json"],
    ];
    for job in jobs {
        let mut command = commands.command("mitama", &[&job[0], &game]);
        let cost = cost(command.args(&job[1..]), || {})?;
        times(&format!("`mitama {}`", job.join(" ")), cost, "`mitama check`", checking);
    }
    let guide = commands.run("mitama", &[&"walkthrough", &game, &"--cover=messages", &"--json"])?;
    let runs =
        serde_json::from_str::<serde_json::Value>(&guide)?["runs"].as_array().map_or(0, Vec::len);
    println!("| Runs that show every message | {runs} | | |");
    Ok(())
}

/// Decoding is one library call, so it bounds what any parser could reach.
fn parse(scripts: &[&[u8]]) {
    fn time<T>(scripts: &[&[u8]], job: impl Fn(&[u8]) -> T) -> f64 {
        fastest(9, || scripts.iter().for_each(|bytes| drop(std::hint::black_box(job(bytes)))))
    }
    let decode = |bytes: &[u8]| encoding_rs::SHIFT_JIS.decode(bytes).0.into_owned();
    let (size, ours) = (
        scripts.iter().map(|bytes| bytes.len()).sum(),
        time(scripts, |bytes| Script::parse(bytes)),
    );
    let messages = time(scripts, |bytes| reference::script::messages(&decode(bytes)));
    speeds("Parsing scripts", size, "MB", ours, "finding only the messages", messages);
    speeds("Parsing scripts", size, "MB", ours, "decoding CP932 alone", time(scripts, decode));
}

/// Plays 200 times, and counts the statements if asked to, which takes single steps.
fn play(program: &Program, start: usize, counting: bool) -> Result<usize> {
    let (mut machine, mut dice, mut statements, mut endings) =
        (Machine::new(program, start), Pcg32::new(1, 1), 0, 0);
    machine.set_budget(1 << 30);
    while endings < 200 {
        let kind = if counting {
            let (address, sources) = (machine.address(), program.sources());
            statements += usize::from(
                address == 0 || sources[address - 1].statement != sources[address].statement,
            );
            machine.step()?.map(|event| event.kind)
        } else {
            Some(machine.next_event()?.kind)
        };
        let decision = match std::hint::black_box(kind) {
            Some(EventKind::Ask(Question::Menu(choices))) => {
                Decision::Choose(dice.next_u32() as usize % choices.len())
            }
            Some(EventKind::Ask(Question::Roll { sides })) => {
                Decision::Roll((dice.next_u32() % sides as u32) as i32)
            }
            Some(EventKind::Ask(_)) => Decision::Win,
            Some(EventKind::End) => Decision::New,
            _ => continue,
        };
        endings += usize::from(decision == Decision::New);
        machine.answer(decision)?;
    }
    Ok(statements)
}

fn solve(program: &Program) -> Result<()> {
    let (starts, mut theirs) = (entry_points(program), Ok(Vec::new()));
    let (ours, baseline) = (
        fastest(5, || Analysis::new(program, &starts)),
        fastest(1, || theirs = bit_diagrams::reachable(program, &starts)),
    );
    let analysis = Analysis::new(program, &starts);
    let agrees = |(address, reached)| {
        analysis.verdict(address) == if reached { Verdict::Reached } else { Verdict::Unreachable }
    };
    ensure!(theirs?.into_iter().enumerate().all(agrees), "the two solvers disagree");
    println!(
        "| Finding what is reachable | {:.0} ms | `biodivine-lib-bdd`: {:.0} ms | {:.1}× the speed |",
        ours * 1e3,
        baseline * 1e3,
        baseline / ours
    );
    Ok(())
}

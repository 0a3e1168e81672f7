//! Generates inputs of the games' shape, and times each job beside its baseline in one run.

mod bit_diagrams;
mod codecs;
mod drafts;
mod extraction;
mod hard;
mod shipping;
mod store;
mod story;
mod team;
mod whole_game;
mod workbench;

use crate::commands::Commands;
use anyhow::{Result, ensure};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

#[derive(clap::Args)]
pub struct Options {
    /// Run only these groups
    #[arg(value_enum)]
    groups: Vec<Group>,
    /// Where to write; it should be a RAM disk with 6 GB free [default: /dev/shm, if there is one]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Time this game instead of a generated one
    #[arg(long)]
    game: Option<PathBuf>,
    /// Compare the jobs on a translation with the commands of an earlier release in this folder
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// Also time the games of this file of known routes, which lie in a folder of the same name
    #[arg(long, value_name = "FILE")]
    hard: Option<PathBuf>,
    /// The .dic of the Hunspell dictionary to check spelling with
    #[arg(long, value_name = "FILE", default_value = "/usr/share/hunspell/en_US.dic")]
    dictionary: PathBuf,
    /// Multiply the size of the extracted archives
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Group {
    Codecs,
    Game,
    Store,
    Workbench,
    Drafts,
    Extraction,
    Hard,
}

pub fn run(options: &Options) -> Result<()> {
    let commands = Commands::build()?;
    let ram_disk = Some(PathBuf::from("/dev/shm")).filter(|path| path.is_dir());
    let scratch =
        tempfile::tempdir_in(options.dir.clone().or(ram_disk).unwrap_or_else(std::env::temp_dir))?;
    let wanted = |group| options.groups.is_empty() || options.groups.contains(&group);
    if options.groups != [Group::Hard] {
        println!("| Job | Result | Baseline | Ratio |\n| --- | --- | --- | --- |");
    }
    if wanted(Group::Codecs) {
        codecs::run()?;
    }
    if wanted(Group::Game) {
        whole_game::run(&commands, scratch.path(), options.game.as_deref())?;
    }
    if wanted(Group::Store) {
        let generated = scratch.path().join("story");
        story::write(&generated, story::SCRIPTS)?;
        let earlier = options.against.clone().map(Commands::in_folder);
        store::run(
            &commands,
            earlier.as_ref(),
            scratch.path(),
            options.game.as_ref().unwrap_or(&generated),
        )?;
    }
    if wanted(Group::Workbench) {
        workbench::run(&commands, scratch.path(), options)?;
    }
    if wanted(Group::Drafts) {
        drafts::run(&commands, scratch.path(), options)?;
    }
    if wanted(Group::Extraction) {
        extraction::run(&commands, scratch.path(), options.scale)?;
    }
    if wanted(Group::Hard) {
        hard::run(&commands, scratch.path(), options.hard.as_deref())?;
    }
    Ok(())
}

/// The seconds of the fastest of several runs, which is the one least disturbed.
fn fastest<T>(runs: usize, mut job: impl FnMut() -> T) -> f64 {
    let timed = |_| {
        let start = Instant::now();
        std::hint::black_box(job());
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(timed).fold(f64::INFINITY, f64::min)
}

/// What a command cost.
#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    /// Sampled while it runs, where the system has `/proc`.
    peak_megabytes: Option<u64>,
}

/// The fastest of seven runs, each after `prepare`.
fn cost(command: &mut Command, prepare: impl Fn()) -> Result<Cost> {
    let mut best = Cost { seconds: f64::INFINITY, peak_megabytes: None };
    for _ in 0..7 {
        prepare();
        let (start, mut child) =
            (Instant::now(), command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        let status = loop {
            best.peak_megabytes = best.peak_megabytes.max(peak_megabytes(child.id()));
            match child.try_wait()? {
                Some(status) => break status,
                None => std::thread::sleep(std::time::Duration::from_millis(2)),
            }
        };
        ensure!(status.success(), "{command:?} failed");
        best.seconds = best.seconds.min(start.elapsed().as_secs_f64());
    }
    Ok(best)
}

fn peak_megabytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(
        status
            .split_once("VmHWM:")?
            .1
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()?
            .div_ceil(1024),
    )
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.2} s", self.seconds)?;
        self.peak_megabytes.map_or(Ok(()), |peak| write!(f, ", {peak} MB"))
    }
}

/// Prints two speeds, in millions of `unit` a second.
fn speeds(
    job: &str,
    amount: usize,
    unit: &str,
    seconds: f64,
    baseline: &str,
    baseline_seconds: f64,
) {
    let [speed, baseline_speed] =
        [seconds, baseline_seconds].map(|seconds| amount as f64 / seconds / 1e6);
    println!(
        "| {job} | {speed:.1} {unit}/s | {baseline}: {baseline_speed:.1} | {:.2}× the speed |",
        speed / baseline_speed
    );
}

fn times(job: &str, cost: Cost, baseline: &str, baseline_cost: Cost) {
    println!(
        "| {job} | {cost} | {baseline}: {baseline_cost} | {:.2}× the time |",
        cost.seconds / baseline_cost.seconds
    );
}

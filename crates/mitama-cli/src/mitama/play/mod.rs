mod frames;
mod globals;
mod json;
mod player;
mod run;
mod text;

use super::game::{self, GameOptions};
use crate::console::Console;
use crate::files::{self, InFile};
use anyhow::{Context, Result};
use frames::Frames;
use mitama_game::Game;
use mitama_vm::{Decision, Event, Machine, Place, Program, Question, Route, Snapshot};
use player::Player;
use run::Run;
use std::collections::HashSet;
use std::io;
use std::path::PathBuf;

/// Read a game in the terminal, or run it as a test
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama play game/
  mitama play game/ --route 1,r37,win --json
  mitama play game/ --seed 7 --frames frames/
  mitama play Scenario.dat --route 1,new,2 --globals global.sav")]
pub(super) struct Play {
    #[command(flatten)]
    game: GameOptions,
    /// The script or scene to start at, unless a state is loaded
    #[arg(long, value_name = "SCRIPT")]
    start: Option<String>,
    /// Decisions, with commas between: an option's number, win, lose, a roll such as r37, or new
    #[arg(long)]
    route: Option<Route>,
    /// Decide at random, repeatably, once the route runs out
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one JSON object per event
    #[arg(long)]
    json: bool,
    /// Write what the player sees at each UPD as 0001.png, 0002.png and so on
    #[arg(long, value_name = "DIR")]
    frames: Option<PathBuf>,
    /// Store the state where the run stops
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a stored state, instead of from the start
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Read the g_ variables from this save, and write them back; it is made if it is missing
    #[arg(long, value_name = "global.sav")]
    globals: Option<PathBuf>,
    /// Stop after this many steps without a decision from the route or from you
    /// [default: a million more than the game has]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
}

/// Why a run stopped.
enum Stop<'p> {
    Ending,
    Question(Question<'p>),
    Quit,
    Budget(String),
    Error(String),
}

/// Shows a run, to a person or to a program.
trait View {
    fn event(&mut self, event: &Event<'_>) -> io::Result<()>;
    /// `question` is `None` at an ending.
    fn decision(
        &mut self,
        place: Place<'_>,
        question: Option<Question<'_>>,
        decision: Decision,
    ) -> io::Result<()>;
    fn stop(&mut self, place: Place<'_>, stop: &Stop<'_>, route: &Route) -> io::Result<()>;
    fn flush(&mut self) -> io::Result<()>;
}

impl Play {
    pub fn run(self, console: &Console) -> Result<()> {
        let game = self.game.open()?;
        self.check_save_path()?;
        let (program, assets) = (game.program(), game::assets(console, &game)?);
        let mut machine = self.machine(&game, &program)?;
        let globals = self
            .globals
            .as_deref()
            .map(|path| globals::load(path, &program, &mut machine))
            .transpose()?;
        report_problems(console, &program);

        let mut view: Box<dyn View> = if self.json {
            Box::new(json::JsonView::new())
        } else {
            Box::new(text::TextView::new())
        };
        let mut run = Run {
            console,
            program: &program,
            assets: assets.as_ref(),
            reported: HashSet::new(),
            frames: self
                .frames
                .as_deref()
                .map(|folder| Frames::new(console, folder, assets.as_ref()))
                .transpose()?,
            player: Player::new(self.route.clone().unwrap_or_default(), self.seed, !self.json),
            taken: Route::default(),
            budget: self.max_steps.unwrap_or(Machine::default_budget(&program)),
        };
        let stop = run.play(&mut machine, view.as_mut())?;
        view.stop(program.place(machine.address()), &stop, &run.taken)?;
        view.flush()?;
        run.frames.iter().for_each(|frames| frames.report_leftovers(console));

        let route_so_far = if run.taken.0.is_empty() {
            "no decision was made".into()
        } else {
            format!("the route so far is {}", run.taken)
        };
        match stop {
            Stop::Error(message) => anyhow::bail!("{message}; {route_so_far}"),
            Stop::Budget(message) if game.demo_script().is_some() => {
                console.note(format_args!("{message}; the shop demo loops for ever by design"))
            }
            Stop::Budget(message) => console.error(format_args!("{message}; {route_so_far}")),
            _ => {}
        }
        if let Some(path) = &self.save {
            files::write(path, machine.snapshot().to_json().as_bytes())?;
        }
        self.globals
            .iter()
            .zip(globals)
            .try_for_each(|(path, save)| globals::store(path, save, &program, &machine))
    }

    /// `--save` and `--globals` are easily confused, and a real save must not pay for that.
    fn check_save_path(&self) -> Result<()> {
        let Some(path) = &self.save else { return Ok(()) };
        let is_ours = || {
            files::read_text(path)
                .is_ok_and(|text| text.is_empty() || Snapshot::from_json(&text).is_ok())
        };
        anyhow::ensure!(
            self.globals.as_ref() != Some(path) && (!path.is_file() || is_ours()),
            "{}: `--save` replaces only a state that it wrote; choose another file",
            path.display()
        );
        Ok(())
    }

    fn machine<'p>(&self, game: &Game, program: &'p Program) -> Result<Machine<'p>> {
        if let Some(path) = &self.load {
            return Machine::resume(
                program,
                &Snapshot::from_json(&files::read_text(path)?).in_file(path)?,
            )
            .in_file(path);
        }
        let start = match &self.start {
            Some(name) => game::script(program, name)?,
            None => game.start(program).context(
                "the game has no `yr1_00`, `os1_00` or first scene: say where to begin with \
                 `--start`",
            )?,
        };
        Ok(Machine::new(program, start))
    }
}

fn report_problems(console: &Console, program: &Program) {
    const MOST_SHOWN: usize = 10;
    for problem in program.problems().iter().take(MOST_SHOWN) {
        console.warn(format_args!(
            "{}:{}: {}",
            program.scripts()[problem.script].name,
            problem.line,
            problem.message
        ));
    }
    if program.problems().len() > MOST_SHOWN {
        console
            .note(format_args!("`mitama check` lists all {} such lines", program.problems().len()));
    }
}

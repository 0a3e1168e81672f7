//! A small player for one script: `cargo run --example host -- yr1_00.txt`.
//!
//! A graphical one has the same loop, and draws where this one prints.
#![allow(clippy::print_stdout, reason = "printing is this example's screen")]

use mitama_script::Script;
use mitama_vm::{Decision, Effect, EventKind, Machine, Program, Question};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a script")?;
    let program = Program::from_scripts([("script", &Script::parse(std::fs::read(path)?))]);
    let mut machine = Machine::new(&program, 0);
    loop {
        let event = machine.next_event()?;
        match event.kind {
            EventKind::Say(page) => println!("{}\t{}", page.speaker.unwrap_or_default(), page.text),
            EventKind::Effect(Effect::Transition(_)) => {
                println!("[draw {:?}]", event.stage.backgrounds())
            }
            EventKind::Effect(Effect::Music { track }) => println!("[music {track:?}]"),
            EventKind::Ask(Question::Menu(choices)) => {
                (1..)
                    .zip(choices)
                    .for_each(|(number, choice)| println!("{number}. {}", choice.text));
                let typed = std::io::stdin().lines().next().ok_or("no answer")??;
                machine.answer(typed.parse()?)?;
            }
            EventKind::Ask(Question::Roll { sides }) => {
                machine.answer(Decision::Roll(sides / 2))?
            }
            EventKind::Ask(_) => machine.answer(Decision::Win)?,
            EventKind::End => return Ok(()),
            _ => {}
        }
    }
}

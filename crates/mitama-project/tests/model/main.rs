//! Whatever a person typed is on the line and in the column that it was typed for, or it is kept
//! and named.
//!
//! Random sequences of a team's acts are played on real folders, beside a model that knows which line
//! is which. `MODEL_SEQUENCES` sets how many, and `MODEL_SEED` the first seed.
#![allow(clippy::print_stdout, reason = "a long run reports what it did")]

mod check;
mod game;
mod outside;
mod team;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::panic::catch_unwind;
use team::Team;

const ACTS: usize = 30;

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    fn pick<T: Clone>(&mut self, things: &[T]) -> T {
        things[self.below(things.len())].clone()
    }
}

#[test]
fn no_text_is_lost_or_lands_on_the_wrong_line() {
    let number = |name, usual: u64| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (first, count) = (number("MODEL_SEED", 0), number("MODEL_SEQUENCES", 120));
    let play = |seed| {
        let mut team = Team::new(seed);
        for _ in 0..ACTS {
            team.act();
            if let Err(fault) = team.check() {
                panic!("seed {seed}: {fault}\n{}", team.diary.join("\n"));
            }
        }
        team.tally
    };
    let (tallies, failed): (Vec<_>, Vec<_>) = (first..first + count)
        .into_par_iter()
        .map(|seed| catch_unwind(|| play(seed)).map_err(|_| seed))
        .partition(Result::is_ok);
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    let mut tally = BTreeMap::<&str, usize>::new();
    for (what, times) in tallies.into_iter().flatten().flatten() {
        *tally.entry(what).or_default() += times;
    }
    println!("{count} sequences: {tally:#?}");
    if count >= 100 {
        for outcome in ["found in place", "found in doubt", "found aside", "found missing"] {
            assert!(tally.contains_key(outcome), "no text was ever {outcome}");
        }
        assert!(tally.contains_key("merge three ways, with a conflict"));
    }
}

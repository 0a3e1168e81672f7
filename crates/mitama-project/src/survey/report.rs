//! A survey as plain text, to paste into a bug report.

use super::data::{Counts, Survey, Tally, Usage};
use std::fmt;

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Survey {} of a game for the engine of {}", self.version, self.engine)?;
        writeln!(f, "It holds none of the game's text, pictures or sound.")?;

        writeln!(f, "\nFiles\n     count      read  round-trip")?;
        let archives =
            self.archives.iter().map(|(name, tally)| (format!("entries of {name}"), tally));
        let others = [("scripts".into(), &self.scripts), ("sounds".into(), &self.sounds)];
        for (name, Tally { count, read, round_trip }) in archives.chain(others) {
            writeln!(f, "{count:>10}{read:>10}{round_trip:>12}  {name}")?;
        }
        for (format, count) in &self.sound_formats {
            writeln!(f, "{count:>10}{:24}sounds of {format}", "")?;
        }
        writeln!(
            f,
            "\nDamaged: {}",
            if self.damaged.is_empty() { "nothing" } else { "these parts" }
        )?;
        self.damaged.iter().try_for_each(|part| writeln!(f, "  {}", part.replace('\n', " ")))?;

        usages(f, "Commands", &self.commands)?;
        usages(f, "Tokens", &self.tokens)?;
        writeln!(f, "\nPages: {}", self.page_widths.values().sum::<usize>())?;
        spread(f, "cells in the widest line", &self.page_widths)?;
        spread(f, "lines", &self.page_heights)?;

        writeln!(f, "\nAssumptions")?;
        for assumption in &self.assumptions {
            writeln!(
                f,
                "  {}: {}",
                assumption.name,
                if assumption.met { "met" } else { "not met" }
            )?;
            let mut evidence = assumption.evidence.iter().filter(|_| assumption.met);
            evidence.try_for_each(|(what, count)| writeln!(f, "{count:>10}  {what}"))?;
        }
        Ok(())
    }
}

fn usages(f: &mut fmt::Formatter<'_>, title: &str, usages: &[Usage]) -> fmt::Result {
    writeln!(f, "\n{title}")?;
    for Usage { name, known, shapes, .. } in usages {
        for (shape, count) in shapes {
            let line =
                format!("{count:>10}  {}{name} {shape}", if *known { "" } else { "UNKNOWN " });
            writeln!(f, "{}", line.trim_end())?;
        }
    }
    Ok(())
}

fn spread(f: &mut fmt::Formatter<'_>, what: &str, counts: &Counts<usize>) -> fmt::Result {
    let total: usize = counts.values().sum();
    let [half, most, all] = [50, 99, 100].map(|percent| {
        let mut so_far = 0;
        let mut sizes = counts.iter().filter(|&(_, count)| {
            so_far += count;
            so_far * 100 >= total * percent
        });
        sizes.next().map_or(0, |(&size, _)| size)
    });
    writeln!(f, "  {what}: at most {half} in half of them, {most} in 99%, and {all} in all")
}

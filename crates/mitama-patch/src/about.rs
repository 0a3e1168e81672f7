//! `about.json`: what a release says that it is.

use crate::Error;
use crate::manifest::Version;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::fmt;

const LONGEST_LABEL: usize = 200;
const MOST_AUTHORS: usize = 100;

/// What players are told of a patch. It displays as `Lighthouse 1.1 (es), by Ana and Bo`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct About {
    version: Version,
    /// Its title.
    pub name: Option<String>,
    /// Its version, such as `1.1`.
    pub release: Option<String>,
    /// As a tag of BCP 47.
    pub language: Option<String>,
    /// Who made it.
    pub authors: Vec<String>,
    /// It changes more than the game's words.
    pub is_mod: bool,
}

/// The patch that a game has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Installed {
    /// What it said that it is.
    pub about: About,
    /// Its [fingerprint](crate::Package::fingerprint), unless release 0.1 installed it.
    pub fingerprint: Option<String>,
}

/// What a patch is to the one that it replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Succession {
    /// A later release of the same work.
    Newer,
    /// An earlier one.
    Older,
    /// Another work: its name, its language or all of its authors differ.
    Other,
    /// The two do not say enough.
    Unknown,
}

impl About {
    /// What this patch is to an `installed` one.
    pub fn succeeds(&self, installed: &Self) -> Succession {
        let differ = |own: &Option<String>, other: &Option<String>| {
            own.as_ref()
                .zip(other.as_ref())
                .is_some_and(|(own, other)| own.to_lowercase() != other.to_lowercase())
        };
        let is_by_others = !self.authors.is_empty()
            && !installed.authors.is_empty()
            && self.authors.iter().all(|author| !installed.authors.contains(author));
        if differ(&self.name, &installed.name)
            || differ(&self.language, &installed.language)
            || is_by_others
        {
            return Succession::Other;
        }
        let releases = self.release.as_deref().zip(installed.release.as_deref());
        match releases.map(|(own, other)| rank(own).cmp(&rank(other))) {
            Some(Ordering::Greater) => Succession::Newer,
            Some(Ordering::Less) => Succession::Older,
            _ => Succession::Unknown,
        }
    }

    pub(crate) fn parse(json: &[u8]) -> Result<Self, Error> {
        Version::refuse_newer("the patch", json)?;
        let about: Self = serde_json::from_slice(json).map_err(Error::damaged)?;
        about.check().map(|()| about)
    }

    /// A stranger's words must not pass for the applier's own lines.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let mut labels =
            [&self.name, &self.release, &self.language].into_iter().flatten().chain(&self.authors);
        let is_plain = |label: &String| {
            label.chars().count() <= LONGEST_LABEL && !label.contains(char::is_control)
        };
        if labels.all(is_plain) && self.authors.len() <= MOST_AUTHORS {
            Ok(())
        } else {
            Err(Error::BadLabel)
        }
    }
}

impl fmt::Display for About {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.name, &self.release) {
            (Some(name), Some(release)) => write!(f, "{name} {release}")?,
            (Some(name), None) => f.write_str(name)?,
            (None, Some(release)) => write!(f, "release {release} of a patch without a name")?,
            (None, None) => f.write_str("a patch without a name")?,
        }
        self.language.iter().try_for_each(|language| write!(f, " ({language})"))?;
        match &self.authors[..] {
            [] => Ok(()),
            [only] => write!(f, ", by {only}"),
            [others @ .., last] => write!(f, ", by {} and {last}", others.join(", ")),
        }
    }
}

/// A part of a version, from the earliest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    /// As in `1.0-beta`, which comes before `1.0`.
    Trial(String),
    End,
    /// As in `1.0b`, which comes after it.
    Word(String),
    Number(u64),
}

fn rank(release: &str) -> Vec<Part> {
    let letters = Vec::from_iter(
        release.to_lowercase().chars().skip_while(|letter| !letter.is_ascii_digit()),
    );
    let runs = letters.chunk_by(|a, b| {
        (a.is_ascii_digit(), a.is_alphabetic()) == (b.is_ascii_digit(), b.is_alphabetic())
    });
    let mut parts = Vec::new();
    for run in runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter) {
        let part = match run.parse() {
            Ok(number) => Part::Number(number),
            Err(_)
                if ["alpha", "beta", "demo", "dev", "pre", "preview", "rc", "test"]
                    .contains(&&*run) =>
            {
                Part::Trial(run)
            }
            Err(_) => Part::Word(run),
        };
        push(&mut parts, part);
    }
    push(&mut parts, Part::End);
    parts
}

/// `1.0` is `1`.
fn push(parts: &mut Vec<Part>, part: Part) {
    while !matches!(part, Part::Number(_)) && parts.last() == Some(&Part::Number(0)) {
        parts.pop();
    }
    parts.push(part);
}

#[cfg(test)]
mod tests {
    use super::rank;

    #[test]
    fn releases_are_in_the_order_that_people_mean() {
        let order = [
            "0.9",
            "1.0-alpha",
            "1.0 beta",
            "1.0-beta2",
            "1.0rc1",
            "v1.0",
            "1.0a",
            "1.0.1",
            "1.9",
            "1.10",
            "2",
        ];
        assert!(order.windows(2).all(|pair| rank(pair[0]) < rank(pair[1])));
        assert!(rank("1") == rank("V1.0.0"));
    }
}

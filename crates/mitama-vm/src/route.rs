use std::fmt;
use std::str::FromStr;

/// An answer to a [`Question`](crate::Question), or to an ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Decision {
    /// Picks the option with this index, from 0. As text, options count from 1.
    Choose(usize),
    /// Makes a roll come out so: `r37`.
    Roll(i32),
    /// `win`
    Win,
    /// `lose`
    Lose,
    /// `new`: starts another play-through after an ending, keeping the `g_` variables.
    New,
}

/// A list of decisions, written with commas between them.
///
/// ```
/// use mitama_vm::{Decision, Route};
/// let decisions = vec![Decision::Choose(1), Decision::Roll(37), Decision::Win];
/// assert_eq!("2, r37,WIN".parse(), Ok(Route(decisions)));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route(pub Vec<Decision>);

/// Some text is not a decision.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a decision: expected an option's number from 1, `win`, `lose`, a roll such as \
     `r37`, or `new`"
)]
pub struct BadDecision(String);

impl FromStr for Decision {
    type Err = BadDecision;

    fn from_str(text: &str) -> Result<Self, BadDecision> {
        let decision = match text.trim().to_ascii_lowercase().as_str() {
            "win" => Some(Self::Win),
            "lose" => Some(Self::Lose),
            "new" => Some(Self::New),
            other => match other.strip_prefix('r') {
                Some(roll) => roll.parse().ok().map(Self::Roll),
                None => other
                    .parse::<usize>()
                    .ok()
                    .and_then(|number| number.checked_sub(1))
                    .map(Self::Choose),
            },
        };
        decision.ok_or_else(|| BadDecision(text.into()))
    }
}

impl FromStr for Route {
    type Err = BadDecision;

    fn from_str(text: &str) -> Result<Self, BadDecision> {
        text.trim().split_terminator(',').map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Choose(index) => write!(f, "{}", index.saturating_add(1)),
            Self::Roll(value) => write!(f, "r{value}"),
            Self::Win => f.write_str("win"),
            Self::Lose => f.write_str("lose"),
            Self::New => f.write_str("new"),
        }
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut numbered = self.0.iter().enumerate();
        numbered.try_for_each(|(index, decision)| {
            write!(f, "{}{decision}", if index > 0 { "," } else { "" })
        })
    }
}

use crate::{AssetKind, Effect, Expr};
use std::fmt;

/// One step of a [`Program`](crate::Program). Its index there is its *address*.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's description covers its fields")]
pub enum Op {
    /// Does nothing: a label, or a statement that could not be understood.
    Pass,
    /// Shows a whole page.
    Say { speaker: Option<String>, text: String },
    /// Builds a page piece by piece.
    Text(TextOp),
    /// Tells the host.
    Effect(Effect),
    /// Assigns to a variable.
    Set { variable: usize, value: Expr },
    /// Goes to the target.
    Jump(Target),
    /// Goes to `then` if the condition holds, and else to the address `otherwise`.
    Branch { condition: Expr, then: Target, otherwise: usize },
    /// Goes to the target, to come back at a [`Op::Return`].
    Call(Target),
    /// Goes on after the latest call, or ends the play-through if there is none.
    Return,
    /// Ends the play-through.
    End,
    /// Asks for one of the options, of which there is at least one.
    Menu(Vec<Choice>),
    /// Asks for a value from 0 to `sides - 1`.
    Roll { variable: usize, sides: i32 },
    /// Asks who wins, and sets the variable to 1 for a win and 0 for a loss.
    Battle { variable: usize, background: String, party: String },
}

/// A piece of a page of Tropical Kiss.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextOp {
    /// Clears the text and the speaker.
    Clear,
    /// Names the speaker.
    Speaker(String),
    /// Adds text.
    Append(String),
    /// Starts text that has this reading above it.
    RubyStart(String),
    /// Ends that text.
    RubyEnd,
    /// Shows what has been added, and waits for the reader.
    Show,
}

/// An option of a menu.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// What the player reads.
    pub text: String,
    /// The option's own line.
    pub line: u32,
    /// Where it leads.
    pub target: Target,
}

/// Where a jump leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// To an address.
    Address(usize),
    /// Nowhere. Taking the jump is an error.
    Missing(Missing),
}

/// A name that leads nowhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Missing {
    /// A label that its script lacks.
    Label(String),
    /// A script or a scene that the game lacks.
    Script(String),
}

impl Op {
    /// The file that it needs, by name without an extension.
    pub fn asset(&self) -> Option<(AssetKind, &str)> {
        match self {
            Self::Effect(effect) => effect.asset(),
            Self::Battle { party, .. } => Some((AssetKind::Party, party)),
            _ => None,
        }
    }

    /// Where a jump, a branch, a call or a menu can lead, other than onwards.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        let (single, choices) = match self {
            Self::Jump(target) | Self::Call(target) | Self::Branch { then: target, .. } => {
                (Some(target), &[][..])
            }
            Self::Menu(choices) => (None, choices.as_slice()),
            _ => (None, &[][..]),
        };
        single.into_iter().chain(choices.iter().map(|choice| &choice.target))
    }
}

impl Target {
    /// The address, unless the target is missing.
    pub fn address(&self) -> Option<usize> {
        match self {
            Self::Address(address) => Some(*address),
            Self::Missing(_) => None,
        }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Label(name) => write!(f, "the label `{name}` is not defined in this script"),
            Self::Script(name) => write!(f, "the game has no script or scene `{name}`"),
        }
    }
}

//! Pictures of a story.

mod build;
mod dot;
mod inside;
mod layout;
mod story;
mod svg;

use crate::{Analysis, Verdict};

/// A game's scripts, or the parts of one script, and the ways between them.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    title: String,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

/// The graph has too many long edges to lay out. Its DOT can still be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the graph is too tangled to draw, with over {} bends in its edges: write DOT, or draw one \
     script",
    layout::MAX_BENDS
)]
pub struct TooTangled;

#[derive(Clone, Debug)]
struct Node {
    name: String,
    /// Shown after the name.
    caption: String,
    /// Further lines.
    details: Vec<String>,
    /// A warning, shown last on the first line.
    remark: String,
    look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Look {
    Plain,
    Start,
    Ending,
    Trap,
    Unreachable,
    Undecided,
    Elsewhere,
    Missing,
}

#[derive(Clone, Debug)]
struct Edge {
    from: usize,
    to: usize,
    labels: Vec<String>,
    /// It leaves or enters something unreachable.
    dead: bool,
}

impl Look {
    const ALL: [Self; 8] = [
        Self::Start,
        Self::Plain,
        Self::Ending,
        Self::Trap,
        Self::Unreachable,
        Self::Undecided,
        Self::Elsewhere,
        Self::Missing,
    ];

    fn of(verdict: Verdict, starts: bool, ends: bool, traps: bool) -> Self {
        match verdict {
            Verdict::Unreachable => Self::Unreachable,
            Verdict::Undecided => Self::Undecided,
            Verdict::Reached if traps => Self::Trap,
            Verdict::Reached if ends => Self::Ending,
            Verdict::Reached if starts => Self::Start,
            Verdict::Reached => Self::Plain,
        }
    }

    /// Its colour, and its meaning in words.
    fn legend(self) -> (&'static str, &'static str) {
        match self {
            Self::Plain => ("#ffffff", "reached"),
            Self::Start => ("#cdeed6", "start"),
            Self::Ending => ("#ffe6a6", "ending"),
            Self::Trap => ("#ffb37a", "trap"),
            Self::Unreachable => ("#d9d9d9", "unreachable"),
            Self::Undecided => ("#e6d9f7", "undecided"),
            Self::Elsewhere => ("#dcebfa", "another script"),
            Self::Missing => ("#fbd0cc", "missing"),
        }
    }
}

impl Graph {
    /// The whole game: a node for each script.
    pub fn of_story(analysis: &Analysis<'_>) -> Self {
        story::graph(analysis)
    }

    /// The inside of the script with this index.
    ///
    /// # Panics
    /// If there is no such script.
    pub fn of_script(analysis: &Analysis<'_>, script: usize) -> Self {
        inside::graph(analysis, script)
    }

    /// Adds some words to the remarks on the script with this index, in the graph of a whole story.
    pub fn remark(&mut self, script: usize, words: &str) {
        if let Some(Node { remark, .. }) = self.nodes.get_mut(script) {
            remark.extend([if remark.is_empty() { "" } else { ", " }, words]);
        }
    }

    /// Draws it. Scripts that simply follow one another are stacked in one box.
    pub fn to_svg(&self) -> Result<String, TooTangled> {
        svg::draw(self)
    }

    /// Describes it for Graphviz.
    pub fn to_dot(&self) -> String {
        dot::describe(self)
    }
}

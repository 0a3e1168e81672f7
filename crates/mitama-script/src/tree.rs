//! The statements of a script.

use crate::{Command, Keyword, Span, Word};

/// One line of a script, or several that belong together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    /// Its first line, from 1.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// Its text, without the blanks and the line break around it.
    pub span: Span,
    /// What it says.
    pub kind: StatementKind,
}

impl Statement {
    /// The command, if this is one and its arguments fit.
    pub fn command(&self) -> Option<&Command> {
        match &self.kind {
            StatementKind::Command(line) => line.command.as_ref(),
            _ => None,
        }
    }
}

/// The sorts of [`Statement`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StatementKind {
    /// A comment. One inside a message or a menu is part of that statement instead.
    Comment,
    /// A place to jump to.
    Label(Label),
    /// A command.
    Command(Box<CommandLine>),
    /// A line of nothing but cues, which plays them.
    Cues(Vec<Word>),
    /// Dialogue or narration.
    Message(Message),
    /// A choice for the player.
    Menu(Menu),
}

/// `□name`
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The name, in which letter case counts.
    pub name: Word,
    /// Any further words, which a label should not have.
    pub arguments: Vec<Word>,
}

/// `□WORD arguments…`
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandLine {
    /// The command word.
    pub keyword: Keyword,
    /// The arguments as written.
    pub arguments: Vec<Word>,
    /// Their meaning, or `None` if they do not fit.
    pub command: Option<Command>,
}

/// `speaker「text」`, or a line of bare narration.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Who speaks, as written. `None` is narration, which scripts also write as `説`.
    pub speaker: Option<Word>,
    /// The pages, which `￥` separates. Those with neither text nor cue are left out.
    pub pages: Vec<Page>,
}

impl Message {
    /// Whether there is anything here for a player to read, or for a translator to translate.
    ///
    /// This is the toolkit's definition of a message: `澪「」` and `澪「（V1）」` do not count as one.
    pub fn has_text(&self) -> bool {
        self.pages.len() > 1 || self.pages.iter().any(|page| !page.text.is_empty())
    }
}

/// What the text box shows at one time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page {
    /// The text without its cues and comments, and with `\n` between lines.
    pub text: String,
    /// The sounds to play when the page appears: effects if they start with `SE`, else voices.
    pub cues: Vec<Word>,
    /// From the page's first text or cue to its last.
    pub span: Span,
}

/// `□SLT` or `□MSLT`, its options, and the `□SEND` that closes it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Menu {
    /// The command word that opens it.
    pub keyword: Keyword,
    /// The options, in order.
    pub options: Vec<MenuOption>,
    /// The command word that closes it, if one does.
    pub closer: Option<Keyword>,
}

/// `「text」 label`
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MenuOption {
    /// The option's line.
    pub line: u32,
    /// What the player reads, without the quotes.
    pub text: Word,
    /// Where the choice leads.
    pub label: Word,
}

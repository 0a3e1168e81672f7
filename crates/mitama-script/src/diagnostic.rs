use crate::Span;

/// Something in a script that its author probably did not mean.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What sort of problem it is.
    pub kind: DiagnosticKind,
    /// The line, from 1.
    pub line: u32,
    /// The text at fault, which lies within that line.
    pub span: Span,
    /// An explanation for people.
    pub message: String,
}

/// The sorts of [`Diagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// The arguments do not fit the command, or a menu's line is no option. Play skips it.
    BadArguments,
    /// A command has more arguments than it uses.
    SurplusArguments,
    /// A label is most likely a mistyped command: it has arguments, or nothing jumps to it and it
    /// is one letter from a command.
    UnknownCommand,
    /// An `UPD` names a transition that is not known.
    UnknownTransition,
    /// A label is defined again. Jumps go to the first.
    DuplicateLabel,
    /// A message has no closing `」`.
    UnclosedQuote,
    /// Some bytes are not text in the script's encoding. They are kept.
    InvalidBytes,
    /// The script is UTF-8 but was to be read as CP932, or is CP932 but was to be read as
    /// something else. It has no statements.
    WrongEncoding,
    /// The script is over [`MAX_SCRIPT_LEN`](crate::MAX_SCRIPT_LEN), or has millions of words and
    /// lines. It has no statements.
    TooLarge,
    /// A carriage return stands without a line feed. If most lines end so, it is read as a line end.
    LineEnds,
}

impl DiagnosticKind {
    /// A stable name, such as `bad-arguments`.
    pub fn code(self) -> &'static str {
        match self {
            Self::BadArguments => "bad-arguments",
            Self::SurplusArguments => "surplus-arguments",
            Self::UnknownCommand => "unknown-command",
            Self::UnknownTransition => "unknown-transition",
            Self::DuplicateLabel => "duplicate-label",
            Self::UnclosedQuote => "unclosed-quote",
            Self::InvalidBytes => "invalid-bytes",
            Self::WrongEncoding => "wrong-encoding",
            Self::TooLarge => "too-large",
            Self::LineEnds => "line-ends",
        }
    }

    /// Whether this is an error rather than a warning.
    pub fn is_error(self) -> bool {
        self == Self::BadArguments || self.is_fatal()
    }

    /// Whether the script could not be read at all.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::WrongEncoding | Self::TooLarge)
    }
}

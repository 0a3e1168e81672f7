//! Every code. The manual's list of problems is made from these comments.

use std::fmt::{self, Display};

macro_rules! codes {
    ($($topic:literal { $($(#[doc = $line:literal])+ $code:ident = $name:literal,)+ })+) => {
        /// What sort of thing a [`Diagnostic`](crate::Diagnostic) is about.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($($(#[doc = $line])+ $code,)+)+
        }

        impl Code {
            /// Every code, under the heading that the manual has for it.
            pub const BY_TOPIC: &[(&str, &[Self])] = &[$(($topic, &[$(Self::$code),+])),+];

            /// The name that commands print, such as `bad-arguments`. It never changes.
            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$code => $name,)+)+
                }
            }

            /// What it means, for people.
            pub fn meaning(self) -> &'static str {
                match self {
                    $($(Self::$code => concat!($($line),+).trim_start(),)+)+
                }
            }
        }
    };
}

codes! {
    "Scripts" {
        /// A command's arguments do not fit it, or a menu's line is no option. Play skips the line.
        BadArguments = "bad-arguments",
        /// A command has more arguments than it uses.
        SurplusArguments = "surplus-arguments",
        /// A label is most likely a mistyped command.
        UnknownCommand = "unknown-command",
        /// An `UPD` names a transition that is not known.
        UnknownTransition = "unknown-transition",
        /// A label is defined twice. Jumps go to the first one.
        DuplicateLabel = "duplicate-label",
        /// A message has no closing `」`.
        UnclosedQuote = "unclosed-quote",
        /// Some bytes are not text in the script's encoding. They are kept.
        InvalidBytes = "invalid-bytes",
        /// A script is not in the encoding that it is read in. Save it as CP932, or name the right
        /// encoding.
        WrongEncoding = "wrong-encoding",
        /// A script is over a limit, and is not read.
        TooLarge = "too-large",
        /// A line ends in a carriage return alone.
        LineEnds = "line-ends",
        /// A line of a scenario's listing cannot be assembled.
        Listing = "listing",
    }
    "The story" {
        /// A jump names a label that its script lacks.
        UndefinedLabel = "undefined-label",
        /// A script loads another that the game lacks.
        MissingScript = "missing-script",
        /// A script names a picture or a sound that the game lacks.
        MissingAsset = "missing-asset",
        /// A picture or a sound is not in the format that its name promises.
        WrongFormat = "wrong-format",
        /// Play can stop here with an error, such as a division by zero.
        Fault = "fault",
        /// A player can get into a loop and never leave it.
        Trap = "trap",
        /// No player can get here. Such a line can stay untranslated.
        Unreachable = "unreachable",
        /// The solver found neither a way here nor a proof that there is none. A larger `--effort`
        /// may settle it.
        Undecided = "undecided",
    }
    "Translation files" {
        /// The folder has no `.json`, `.po` or `.xlsx` file.
        NoTranslation = "no-translation",
        /// A file cannot be opened, or is not of its format.
        Unreadable = "unreadable",
        /// An entry breaks the rules of JSON or PO.
        Malformed = "malformed",
        /// A file holds no entries.
        EmptyFile = "empty-file",
        /// A file, a column or a key may hold work, and is not read.
        NotRead = "not-read",
        /// A text or the history cannot be written for now.
        NotSaved = "not-saved",
        /// A file or a sheet is named after no script of the game.
        UnknownScript = "unknown-script",
        /// An entry's id is damaged.
        BadId = "bad-id",
        /// An entry's `message` is empty, and has no id to say that this is meant.
        Empty = "empty",
        /// A cell holds a number, a date or a formula's error in place of text.
        CellType = "cell-type",
        /// Some words of a cell are struck out, and are left out of the translation.
        StruckOut = "struck-out",
        /// A cell is merged over several rows, and counts only for the first.
        MergedCells = "merged-cells",
        /// A sheet's columns are not under the usual headings.
        MovedColumns = "moved-columns",
        /// A workbook's formulas have not been worked out since their cells changed. Open it and
        /// save it.
        OldFormulas = "old-formulas",
    }
    "Which line a text belongs to" {
        /// A text is for a line that the game no longer has. It is kept, and not used.
        Stale = "stale",
        /// No text fits the game, so the translation is most likely for another game.
        AllStale = "all-stale",
        /// The game already has a team's work in it, or a patch. No release can be made from it.
        LooksPatched = "looks-patched",
        /// The game plays a script that lies beside `text.arc`, and that may be a draft of the modder's.
        LooseScript = "loose-script",
        /// A translation was read for another game than the one that it is used with.
        WrongGame = "wrong-game",
        /// A script has changed, and a text could belong to several equal lines. Check where it is
        /// now.
        EqualLines = "equal-lines",
        /// A row from version 0.1 cannot show which of several equal lines it is for. Check it.
        NoStamp = "no-stamp",
        /// Entries without ids do not line up with the script.
        OutOfStep = "out-of-step",
        /// A row's id and its source text belong to different lines, as after sorting only some
        /// columns.
        Misplaced = "misplaced",
        /// Some entries are marked as needing work, and are not used.
        Fuzzy = "fuzzy",
        /// Two files translate one line differently.
        Conflict = "conflict",
        /// One speaker has two translations.
        TwoNames = "two-names",
        /// A line that nobody speaks has a name, which is ignored.
        NameWithoutSpeaker = "name-without-speaker",
        /// A saved text, or another change to a line, has gone from the files. The history has it.
        Vanished = "vanished",
    }
    "Merging" {
        /// Two copies differ about a line. One text is used, and the other is kept as a note.
        Merged = "merged",
        /// Two people changed the same text, so a merge has marked the line as needing work. Pick one of
        /// the two in the studio, or take away that mark and the note that starts with `conflict in`.
        Disputed = "disputed",
        /// A copy still has a text that was corrected since. The correction is used.
        Replaced = "replaced",
        /// A text has moved to a line that was reworded, and is fuzzy there.
        CarriedOver = "carried-over",
        /// A team's own workbook has gained rows at the end of a sheet.
        NewRows = "new-rows",
        /// The new files have no place for something in the old ones.
        NotHeld = "not-held",
    }
    "A line's text" {
        /// A text is only blanks, and does not count.
        Blank = "blank",
        /// A text is a tool's error, a machine's refusal or chatter, garbled letters or gettext's conflict, and does not count.
        Failed = "failed",
        /// An escape such as `\n`, `<br>` or `&#39;` is taken as what it stands for.
        TypedEscape = "typed-escape",
        /// A text's outer `「」` are left out, since the game adds its own.
        DoubledBrackets = "doubled-brackets",
        /// A text starts with its speaker's name, which is left out.
        RepeatedName = "repeated-name",
        /// An option, a name or a title has a line break, which is taken as a space.
        LineBreak = "line-break",
        /// The game cannot hold a character. Set `characters`, or replace the character.
        MissingCharacter = "missing-character",
        /// The game can hold some text, but would not draw it properly. Arabic is an example.
        NotDrawn = "not-drawn",
        /// The translation needs more characters than the table has room for.
        NoRoom = "no-room",
        /// A `￥` looks like a price, but would start a new page.
        YenSign = "yen-sign",
        /// A page break is gone, and a voice belonged to the page after it.
        LostPage = "lost-page",
        /// The game would read a text as a command, a comment or the end of a quote.
        BecomesScript = "becomes-script",
        /// A page has more lines than the text box.
        Overflow = "overflow",
        /// An option, a name or a title is wider than the text box, and cannot wrap.
        TooLong = "too-long",
        /// Some of the Japanese is left in a translation.
        JapaneseLeft = "japanese-left",
        /// A bracket or a quote has no partner.
        Unbalanced = "unbalanced",
        /// The source has a page break, a `♪` or the like, and the translation lacks it.
        LostMark = "lost-mark",
        /// A translation is far longer or shorter than its source.
        Length = "length",
        /// The same option is translated in two ways.
        TwoWays = "two-ways",
    }
    "Working as a team" {
        /// A line lacks a term's translation or has a form to avoid, or the glossary has a fault.
        Glossary = "glossary",
        /// The dictionary, the glossary and `words.txt` all lack a word.
        Spelling = "spelling",
        /// An earlier column has changed since the line was checked or edited.
        ReviewAgain = "review-again",
        /// A machine gave no fit translation of a line, which stays untranslated.
        NotDrafted = "not-drafted",
    }
    "Patches" {
        /// The patched file would not read back as it should, so it is not written.
        Unproved = "unproved",
        /// A file in `scripts/` cannot go into the game.
        Mod = "mod",
        /// A line of a mod looks like a command without its `□`, and is shown as text.
        MissingMark = "missing-mark",
        /// A file in `assets/` cannot be packed, or is changed in packing.
        Asset = "asset",
        /// The output folder has a file from an earlier patch, which the game would read too.
        LeftOver = "left-over",
    }
    "Archives and sounds" {
        /// An entry's name cannot be a file's, so the file has another name.
        Renamed = "renamed",
        /// A file replaces an entry whose name is spelt differently.
        Respelt = "respelt",
        /// A file was converted to its entry's format.
        Converted = "converted",
        /// A PNG or a WAV was added as it is, since it stands for no entry.
        Unconverted = "unconverted",
        /// A replacement differs from the original in a way that the game may not expect.
        Unlike = "unlike",
        /// A sound holds fewer frames than it claims.
        ShortSound = "short-sound",
        /// Some samples of a sound overflowed.
        SamplesWrapped = "samples-wrapped",
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A code equals its [name](Code::name).
impl PartialEq<&str> for Code {
    fn eq(&self, name: &&str) -> bool {
        self.name() == *name
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

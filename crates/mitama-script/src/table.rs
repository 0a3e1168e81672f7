//! The one table of commands: each word, its usage, and the parser of its arguments.

use crate::text::narrow_char;
use crate::{Command, Comparison, Slot, Transition, Word};
use nom::branch::alt;
use nom::combinator::{opt, success, value, verify};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
use std::fmt;
use std::str::FromStr;

type Words<'a> = &'a [Word];
type Parsed<'a, T> = IResult<Words<'a>, T, ()>;
type Grammar = for<'a> fn(Words<'a>) -> Parsed<'a, Command>;

#[derive(Clone, Copy)]
enum Role {
    Plain(Grammar),
    OpensMenu,
    /// Outside a menu, it ends the play-through.
    ClosesMenu,
}

use Role::{ClosesMenu, OpensMenu, Plain};

#[rustfmt::skip]
static TABLE: &[(&str, &str, Role)] = &[
    ("SEV",    "name [同]",                     Plain(sound)),
    ("BMP",    "name [L|R|C] [消去]",            Plain(picture)),
    ("UPD",    "transition",                   Plain(update)),
    ("JMP",    "label",                        Plain(|w| word.map(|label| Command::Jump { label }).parse(w))),
    ("FLG",    "flag ON|OFF|number",           Plain(|w| (number, alt((switch.map(i32::from), number))).map(set).parse(w))),
    ("EQU",    "flag [=] number",              Plain(|w| (number, preceded(opt(is("=")), number)).map(set).parse(w))),
    ("INC",    "flag [number]",                Plain(|w| add(w, 1))),
    ("DEC",    "flag [number]",                Plain(|w| add(w, -1))),
    ("RND",    "flag number-above-0",          Plain(roll)),
    ("EQUF",   "flag flag",                    Plain(copy)),
    ("EQF",    "flag flag",                    Plain(copy)),
    ("IFT",    "flag [=|>|<] number label",    Plain(compare)),
    ("FCK",    "flag [ON|OFF|& flag…] label",  Plain(check)),
    ("LOD",    "script",                       Plain(|w| word.map(|script| Command::Load { script }).parse(w))),
    ("BATTLE", "background party",             Plain(battle)),
    ("SLT",    "",                             OpensMenu),
    ("MSLT",   "",                             OpensMenu),
    ("SEND",   "",                             ClosesMenu),
    ("SHAEND", "",                             ClosesMenu),
    ("END",    "",                             Plain(|w| Ok((w, Command::End)))),
    ("TITLE",  "",                             Plain(|w| Ok((w, Command::End)))),
    ("MUS",    "name|STOP",                    Plain(music)),
    ("WAIT",   "milliseconds",                 Plain(|w| number.map(|milliseconds| Command::Wait { milliseconds }).parse(w))),
    ("FADE",   "milliseconds",                 Plain(|w| number.map(|milliseconds| Command::Fade { milliseconds }).parse(w))),
    ("STS",    "text",                         Plain(title)),
    ("PARTY",  "IN|OUT name",                  Plain(party)),
    ("MAP",    "ON|OFF",                       Plain(|w| switch.map(|on| Command::Map { on }).parse(w))),
    ("LEVEL",  "character stat number",        Plain(level)),
    ("SAV",    "",                             Plain(|w| Ok((w, Command::SavePoint)))),
    ("SHA",    "…",                            Plain(|_| Ok((&[], Command::Shake)))),
    ("EVT",    "…",                            Plain(opaque)),
    ("SPRATE", "…",                            Plain(opaque)),
    ("UIW",    "…",                            Plain(opaque)),
    ("GSB",    "…",                            Plain(opaque)),
];

/// A command word, such as `BMP`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Keyword(u8);

impl Keyword {
    /// Every command word.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len() as u8).map(Self)
    }

    /// Looks a word up, in any letter case and width.
    pub fn find(word: &str) -> Option<Self> {
        let mut letters = word.chars().map(|character| narrow_char(character).to_ascii_uppercase());
        let first = letters.next()?;
        let spelt = |keyword: &Self| {
            keyword.name().strip_prefix(first).is_some_and(|rest| rest.chars().eq(letters.clone()))
        };
        Self::all().find(spelt)
    }

    /// The word, in capitals.
    pub fn name(self) -> &'static str {
        TABLE[usize::from(self.0)].0
    }

    /// The arguments that it takes, such as `IN|OUT name`.
    pub fn usage(self) -> &'static str {
        TABLE[usize::from(self.0)].1
    }

    pub(crate) fn opens_menu(self) -> bool {
        matches!(TABLE[usize::from(self.0)].2, OpensMenu)
    }

    pub(crate) fn closes_menu(self) -> bool {
        matches!(TABLE[usize::from(self.0)].2, ClosesMenu)
    }

    /// The arguments left over, and the meaning of the others.
    pub(crate) fn parse(self, arguments: &[Word]) -> Option<(&[Word], Command)> {
        match TABLE[usize::from(self.0)].2 {
            Plain(grammar) => grammar(arguments).ok(),
            ClosesMenu => Some((arguments, Command::End)),
            OpensMenu => None,
        }
    }
}

impl fmt::Debug for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

fn next<'a, T>(words: Words<'a>, read: impl FnOnce(&Word) -> Option<T>) -> Parsed<'a, T> {
    (words.split_first().and_then(|(first, rest)| Some((rest, read(first)?))))
        .ok_or(nom::Err::Error(()))
}

fn word(words: Words<'_>) -> Parsed<'_, Word> {
    next(words, |word| (word.text != "&").then(|| word.clone()))
}

fn number<T: FromStr>(words: Words<'_>) -> Parsed<'_, T> {
    next(words, |word| word.text.parse().ok())
}

fn is<'a>(text: &'static str) -> impl FnMut(Words<'a>) -> Parsed<'a, ()> {
    move |words| next(words, |word| word.text.eq_ignore_ascii_case(text).then_some(()))
}

/// Where an optional argument may stand, another word is a misfit and not a surplus.
fn end(words: Words<'_>) -> Parsed<'_, ()> {
    verify(success(()), |()| words.is_empty()).parse(words)
}

fn switch(words: Words<'_>) -> Parsed<'_, bool> {
    alt((value(true, is("ON")), value(false, is("OFF")))).parse(words)
}

fn present<'a>(text: &'static str) -> impl Parser<Words<'a>, Output = bool, Error = ()> {
    alt((value(true, is(text)), value(false, end)))
}

fn set((flag, value): (u32, i32)) -> Command {
    Command::Set { flag, value }
}

fn add(words: Words<'_>, sign: i32) -> Parsed<'_, Command> {
    (number, alt((number, value(1, end))))
        .map(|(flag, amount)| Command::Add { flag, amount: sign.wrapping_mul(amount) })
        .parse(words)
}

fn roll(words: Words<'_>) -> Parsed<'_, Command> {
    (number, verify(number, |sides: &i32| *sides > 0))
        .map(|(flag, sides)| Command::Roll { flag, sides })
        .parse(words)
}

fn copy(words: Words<'_>) -> Parsed<'_, Command> {
    alt(((number, number).map(|(flag, source)| Command::Copy { flag, source }), opaque))
        .parse(words)
}

fn compare(words: Words<'_>) -> Parsed<'_, Command> {
    let comparison = alt((
        value(Comparison::Greater, is(">")),
        value(Comparison::Less, is("<")),
        value(Comparison::Equal, opt(is("="))),
    ));
    (number, comparison, number, word)
        .map(|(flag, comparison, value, label)| Command::JumpIf { flag, comparison, value, label })
        .parse(words)
}

fn check(words: Words<'_>) -> Parsed<'_, Command> {
    let (mut words, flag) = number(words)?;
    if let Ok((rest, label)) = preceded(is("OFF"), word).parse(words) {
        return Ok((
            rest,
            Command::JumpIf { flag, comparison: Comparison::Equal, value: 0, label },
        ));
    }
    let mut flags = vec![flag];
    while let Ok((rest, flag)) = preceded(is("&"), number).parse(words) {
        flags.push(flag);
        words = rest;
    }
    let (rest, label) = alt((preceded(is("ON"), word), word)).parse(words)?;
    Ok((rest, Command::JumpIfSet { flags, label }))
}

fn battle(words: Words<'_>) -> Parsed<'_, Command> {
    (word, word).map(|(background, party)| Command::Battle { background, party }).parse(words)
}

fn picture(words: Words<'_>) -> Parsed<'_, Command> {
    let slot = alt((
        value(Slot::Left, is("L")),
        value(Slot::Right, is("R")),
        value(Slot::Centre, is("C")),
    ));
    let one = (word, opt(slot), present("消去")).map(|(image, slot, erase)| {
        if erase { Command::Erase { image, slot } } else { Command::Show { image, slot } }
    });
    alt((value(Command::EraseAll, terminated(is("ALL"), is("消去"))), one)).parse(words)
}

fn update(words: Words<'_>) -> Parsed<'_, Command> {
    next(words, |word| {
        let transition = match word.text.as_str() {
            "クロス" => Transition::CrossFade,
            "ワイプ" => Transition::Wipe,
            "ワイプ2" => Transition::Wipe2,
            "上下" => Transition::Vertical,
            "円1" => Transition::Circle,
            "円2" => Transition::Circle2,
            _ => Transition::Unknown,
        };
        Some(Command::Update { transition })
    })
}

fn music(words: Words<'_>) -> Parsed<'_, Command> {
    alt((value(None, is("STOP")), word.map(Some)))
        .map(|track| Command::Music { track })
        .parse(words)
}

fn sound(words: Words<'_>) -> Parsed<'_, Command> {
    (word, present("同"))
        .map(|(name, reuse_channel)| Command::Sound { name, reuse_channel })
        .parse(words)
}

fn title(words: Words<'_>) -> Parsed<'_, Command> {
    let (rest, first) = next(words, |word| Some(word.clone()))?;
    let text = rest.iter().fold(first, |title, word| Word {
        text: title.text + " " + &word.text,
        span: title.span.to(word.span),
    });
    Ok((&[], Command::Title { text }))
}

fn party(words: Words<'_>) -> Parsed<'_, Command> {
    (alt((value(true, is("IN")), value(false, is("OUT")))), word)
        .map(|(joins, member)| Command::Party { joins, member })
        .parse(words)
}

fn level(words: Words<'_>) -> Parsed<'_, Command> {
    (word, word, number)
        .map(|(character, stat, value)| Command::Level { character, stat, value })
        .parse(words)
}

fn opaque(_: Words<'_>) -> Parsed<'_, Command> {
    Ok((&[], Command::Opaque))
}

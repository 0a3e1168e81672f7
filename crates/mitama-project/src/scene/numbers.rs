//! Numbers for a mod's statements and options, which hold when its next release moves them.

use mitama_vm::{Choice, Op, Program, TextOp};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::Range;

/// What tells a statement of a mod from the equal ones in its script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Surroundings {
    /// These three are hashes.
    pub(crate) words: u32,
    pub(crate) above: u32,
    pub(crate) below: u32,
    /// How many have the same words, with itself.
    pub(crate) equals: u32,
}

/// A message, a question or an ending.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numbered {
    /// The hash of its words, plus the count of equal ones above it.
    pub number: u32,
    pub around: Surroundings,
}

/// By address.
pub(crate) fn numbers_by_text(program: &Program) -> HashMap<usize, Numbered> {
    let (messages, script_of) =
        (program.messages(), |address: usize| program.sources()[address].script);
    let is_a_stop = |op: &Op| {
        matches!(op, Op::Menu(_) | Op::Roll { .. } | Op::Battle { .. } | Op::End | Op::Return)
    };
    let stops = program.ops().iter().enumerate().filter(|(_, op)| is_a_stop(op));
    // An ending has no words, so it goes by those of the message above it.
    let stops = stops.map(|(at, op)| match op {
        Op::Menu(_) => (at, at..at + 1),
        _ => {
            let above = &messages[..messages.partition_point(|message| message.start < at)];
            let is_in_its_script =
                |message: &&Range<usize>| script_of(message.start) == script_of(at);
            (at, above.last().filter(is_in_its_script).cloned().unwrap_or_default())
        }
    });
    let hashed = |sort: &'static str| {
        move |(address, ops): (usize, Range<usize>)| {
            let words =
                String::from_iter(program.ops()[ops].iter().map(|op| words_of(program, op)));
            (address, hash_of([sort, &words]))
        }
    };
    let messages = messages.iter().map(|ops| (ops.start, ops.clone())).map(hashed("line"));
    let all = Vec::from_iter(messages.chain(stops.map(hashed("stop"))));
    all.chunk_by(|(a, _), (b, _)| script_of(*a) == script_of(*b)).flat_map(numbered).collect()
}

/// Takes the address and the hash of each statement of one script.
fn numbered(hashes: &[(usize, u32)]) -> Vec<(usize, Numbered)> {
    let (mut equals, mut seen) = (HashMap::<u32, u32>::new(), HashMap::<u32, u32>::new());
    hashes.iter().for_each(|&(_, hash)| *equals.entry(hash).or_default() += 1);
    let hash_at = |at: usize| hashes.get(at).map_or(0, |&(_, hash)| hash);
    let number = |(at, &(address, words)): (usize, &(usize, u32))| {
        let count = *seen.entry(words).and_modify(|count| *count += 1).or_default();
        let (above, below) = (hash_at(at.wrapping_sub(1)), hash_at(at + 1));
        let around = Surroundings { words, above, below, equals: equals[&words] };
        (address, Numbered { number: words.wrapping_add(count), around })
    };
    hashes.iter().enumerate().map(number).collect()
}

impl Surroundings {
    /// Which of a script's statements had these and this number, and whether that is sure.
    pub(super) fn pick<'a>(
        self,
        number: u32,
        script: impl Iterator<Item = &'a Numbered>,
    ) -> Option<(u32, bool)> {
        let (equals, others): (Vec<&Numbered>, _) =
            script.partition(|one| one.around.words == self.words);
        let score = |Numbered { around, .. }: &Numbered| {
            u32::from(around.above == self.above) + u32::from(around.below == self.below)
        };
        let Some(best) = equals.iter().max_by_key(|one| (score(one), one.number == number)) else {
            let reworded = others.into_iter().find(|one| score(one) == 2)?;
            return Some((reworded.number, false));
        };
        let is_alone = equals.iter().filter(|one| score(one) == score(best)).count() == 1;
        let is_sure = match equals.len().cmp(&(self.equals as usize)) {
            Ordering::Less => is_alone && score(best) == 2,
            Ordering::Equal => is_alone || best.number == number,
            Ordering::Greater => is_alone,
        };
        Some((best.number, is_sure))
    }
}

/// An option that was taken, as hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Taken {
    pub(crate) words: u32,
    /// Where it leads.
    pub(crate) label: u32,
    /// A Bloom filter of the words of all the options in its menu.
    menu: u32,
}

impl Taken {
    pub(super) fn all(program: &Program, menu: &[Choice]) -> Vec<Self> {
        let words = Vec::from_iter(menu.iter().map(|option| hash_of([&option.text])));
        let filter = words.iter().fold(0, |filter, &words| filter | bits_of(words));
        let taken = |(option, words): (&Choice, u32)| Self {
            words,
            label: hash_of_label(program, option),
            menu: filter,
        };
        menu.iter().zip(words).map(taken).collect()
    }

    /// Whether the menu that this was taken from may have had another option's words.
    pub(super) fn may_have_stood_beside(self, other: &Self) -> bool {
        self.menu & bits_of(other.words) == bits_of(other.words)
    }
}

fn bits_of(hash: u32) -> u32 {
    1 << (hash % 32) | 1 << (hash / 32 % 32)
}

fn hash_of_label(program: &Program, option: &Choice) -> u32 {
    let label = || {
        let address = option.target.address()?;
        let script = &program.scripts()[program.sources().get(address)?.script];
        let label = script.labels.iter().find(|(_, at)| *at == address);
        Some(hash_of([&script.name, label.map_or("", |(name, _)| name)]))
    };
    label().unwrap_or(0)
}

/// Many menus ask just yes or no, so their labels count too.
fn words_of(program: &Program, op: &Op) -> String {
    let option = |option: &Choice| format!("{}{}", option.text, hash_of_label(program, option));
    match op {
        Op::Say { text, .. } | Op::Text(TextOp::Append(text)) => text.clone(),
        Op::Menu(options) => options.iter().map(option).collect(),
        _ => String::new(),
    }
}

fn hash_of<const N: usize>(texts: [&str; N]) -> u32 {
    let hash = Sha256::digest(texts.join("\0"));
    u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]])
}

//! Numbers for a mod's statements and options, which hold when its next release moves them.

use mitama_vm::{Choice, Op, Program, TextOp};
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::ops::Range;

/// A number for each message, question and ending, by address.
pub(crate) fn numbers_by_text(program: &Program) -> HashMap<usize, u32> {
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
            let words = String::from_iter(program.ops()[ops].iter().map(words_of));
            (address, hash_of([sort, &words]))
        }
    };
    let messages = messages.iter().map(|ops| (ops.start, ops.clone())).map(hashed("line"));
    let all = Vec::from_iter(messages.chain(stops.map(hashed("stop"))));
    all.chunk_by(|(a, _), (b, _)| script_of(*a) == script_of(*b)).flat_map(told_apart).collect()
}

/// Equal statements go by the one above them too, so a new one does not take another's number.
fn told_apart(hashes: &[(usize, u32)]) -> Vec<(usize, u32)> {
    let mut equals = HashMap::<u32, u32>::new();
    hashes.iter().for_each(|&(_, hash)| *equals.entry(hash).or_default() += 1);
    let (mut numbers, mut counts, mut above) = (Vec::new(), HashMap::<u32, u32>::new(), 0_u32);
    for &(address, hash) in hashes {
        let number = if equals[&hash] > 1 { !hash ^ above.rotate_left(7) } else { hash };
        let count = counts.entry(number).or_default();
        numbers.push((address, number.wrapping_add(*count)));
        (*count, above) = (*count + 1, hash);
    }
    numbers
}

/// It stands for an option's words, and the label that it leads to.
pub(super) fn number_of_option(program: &Program, option: &Choice) -> u32 {
    let Some(address) = option.target.address() else { return 0 };
    let Some(source) = program.sources().get(address) else { return 0 };
    let script = &program.scripts()[source.script];
    let label = script.labels.iter().find(|(_, at)| *at == address);
    hash_of([&option.text, &script.name, label.map_or("", |(name, _)| name)])
}

fn words_of(op: &Op) -> String {
    match op {
        Op::Say { text, .. } | Op::Text(TextOp::Append(text)) => text.clone(),
        Op::Menu(choices) => choices.iter().map(|choice| &*choice.text).collect(),
        _ => String::new(),
    }
}

fn hash_of<const N: usize>(texts: [&str; N]) -> u32 {
    let hash = Sha256::digest(texts.join("\0"));
    u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]])
}

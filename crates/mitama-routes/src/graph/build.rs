//! Decides what the nodes are, and what their edges say.

use super::{Edge, Graph, Look, Node};
use crate::blocks::{Blocks, onwards};
use crate::{Analysis, Verdict};
use mitama_vm::{Effect, Missing, Op, SourceKind, Target, TextOp};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use unicode_width::UnicodeWidthChar;

const MOST_LINES: usize = 5;

/// A way out of a block, and what makes a player take it.
struct Way {
    target: Target,
    reason: Option<String>,
}

fn ways_out(blocks: &Blocks<'_>, block: usize) -> Vec<Way> {
    let (address, op) = blocks.last(block);
    let reason = |index: usize| match op {
        Op::Menu(choices) => Some(format!("「{}」", brief(&choices[index].text, 36))),
        Op::Branch { condition, .. } => {
            Some(format!("if {}", brief(&condition.describe(blocks.program.variables()), 200)))
        }
        Op::Call(_) => Some("call".into()),
        _ => None,
    };
    let taken = op
        .targets()
        .enumerate()
        .map(|(index, target)| Way { target: target.clone(), reason: reason(index) });
    let not_taken = onwards(op, address).map(|next| Way {
        target: Target::Address(next),
        reason: matches!(op, Op::Branch { .. }).then(|| "otherwise".into()),
    });
    taken.chain(not_taken).collect()
}

/// One line of at most `cells` columns, with nothing in it that XML forbids.
fn brief(text: &str, cells: usize) -> String {
    let (mut line, mut used) = (String::new(), 0);
    for character in text
        .chars()
        .map(|c| if c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}') { ' ' } else { c })
    {
        used += character.width_cjk().unwrap_or(0).max(1);
        if used > cells {
            return line + "…";
        }
        line.push(character);
    }
    line
}

#[derive(Default)]
struct Builder {
    graph: Graph,
    edge_numbers: HashMap<(usize, usize, bool), usize>,
    outsiders: HashMap<(String, bool), usize>,
}

impl Builder {
    fn node(&mut self, name: &str, look: Look) -> &mut Node {
        self.graph.nodes.push(Node {
            name: brief(name, 60),
            caption: String::new(),
            details: Vec::new(),
            remark: String::new(),
            look,
        });
        self.graph.nodes.last_mut().expect("one was just added")
    }

    fn outsider(&mut self, name: &str, look: Look) -> usize {
        let fresh = self.graph.nodes.len();
        let number = *self.outsiders.entry((name.into(), look == Look::Missing)).or_insert(fresh);
        if number == fresh {
            self.node(name, look).remark =
                if look == Look::Missing { "missing".into() } else { String::new() };
        }
        number
    }

    fn missing(&mut self, missing: &Missing) -> usize {
        let (Missing::Label(name) | Missing::Script(name)) = missing;
        self.outsider(name, Look::Missing)
    }

    fn edge(&mut self, from: usize, to: usize, labels: Vec<String>, dead: bool) {
        let edges = &mut self.graph.edges;
        let number = *self.edge_numbers.entry((from, to, dead)).or_insert_with(|| {
            edges.push(Edge { from, to, labels: Vec::new(), dead });
            edges.len() - 1
        });
        labels.into_iter().for_each(|label| add_line(&mut edges[number].labels, label));
    }
}

fn add_line(lines: &mut Vec<String>, line: String) {
    match lines.len() {
        _ if lines.contains(&line) => {}
        ..MOST_LINES => lines.push(line),
        _ => lines[MOST_LINES - 1] = "…".into(),
    }
}

fn is_dead(analysis: &Analysis<'_>, block: usize, target: &Target) -> bool {
    analysis.block_verdict(block) == Verdict::Unreachable
        || target.address().is_some_and(|address| analysis.verdict(address) == Verdict::Unreachable)
}

pub(super) fn story(analysis: &Analysis<'_>) -> Graph {
    let (program, blocks, mut builder) = (analysis.program(), &analysis.blocks, Builder::default());
    let script_of = |address: usize| program.sources()[address].script;
    let ending: BTreeSet<usize> = analysis.endings().into_iter().map(script_of).collect();
    let starting: BTreeSet<usize> = analysis.starts.iter().copied().collect();
    for (index, script) in program.scripts().iter().enumerate() {
        let (verdict, starts, ends) = (
            analysis.verdict(script.ops.start),
            starting.contains(&index),
            ending.contains(&index),
        );
        let is_lost = |&address: &usize| {
            program.sources()[address].kind == SourceKind::Message
                && analysis.verdict(address) == Verdict::Unreachable
        };
        let lost: BTreeSet<u32> = script
            .ops
            .clone()
            .filter(is_lost)
            .map(|address| program.sources()[address].statement)
            .collect();
        let title = program.ops()[script.ops.clone()].iter().find_map(|op| {
            if let Op::Effect(Effect::Title { text }) = op { Some(brief(text, 30)) } else { None }
        });
        let node = builder.node(&script.name, Look::of(verdict, starts, ends));
        node.caption = title.unwrap_or_default();
        let partly = (verdict == Verdict::Reached && !lost.is_empty())
            .then(|| format!("{} unreachable", lost.len()));
        let states = [
            starts.then_some("start"),
            ends.then_some("ending"),
            (verdict != Verdict::Reached).then_some(verdict.name()),
            partly.as_deref(),
        ];
        node.remark = states.into_iter().flatten().collect::<Vec<_>>().join(", ");
    }

    // An edge is labelled with the decisions that commit a player to it.
    let fates = fates(blocks);
    for block in 0..blocks.len() {
        let (address, op) = blocks.last(block);
        for Way { target, reason } in ways_out(blocks, block) {
            let is_call = matches!(op, Op::Call(_)) && reason.is_some();
            let (to, leaves_now) = match (&target, leaving(blocks, &target)) {
                (Target::Missing(missing), _) => (builder.missing(missing), true),
                (_, Some(Fate::Script(script))) => (script, true),
                (&Target::Address(next), _) => match fates[blocks.at(next)] {
                    Fate::Script(script) => (script, false),
                    _ => continue,
                },
            };
            let label = reason.filter(|_| is_call || fates[block] == Fate::Open);
            let dead = is_dead(analysis, block, &target);
            if leaves_now || label.is_some() && !dead {
                builder.edge(script_of(address), to, Vec::from_iter(label), dead);
            }
        }
    }
    Graph { title: "story".into(), ..builder.graph }
}

/// Where a player in some block leaves its script for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Unknown,
    Script(usize),
    Stop,
    /// That is not decided yet.
    Open,
}

/// The fate of taking a way, if that leaves the script or restarts it.
fn leaving(blocks: &Blocks<'_>, target: &Target) -> Option<Fate> {
    let Some(address) = target.address() else { return Some(Fate::Stop) };
    let script = blocks.program.sources()[address].script;
    (address == blocks.program.scripts()[script].ops.start).then_some(Fate::Script(script))
}

fn fates(blocks: &Blocks<'_>) -> Vec<Fate> {
    let (mut predecessors, mut pending) = (vec![Vec::new(); blocks.len()], Vec::new());
    for block in 0..blocks.len() {
        let ways = ways_out(blocks, block);
        pending.extend(ways.is_empty().then_some((block, Fate::Stop)));
        for Way { target, .. } in ways.iter().skip(blocks.callee(block).map_or(0, |_| 1)) {
            match (leaving(blocks, target), target.address()) {
                (None, Some(next)) => predecessors[blocks.at(next)].push(block),
                (fate, _) => pending.extend(fate.map(|fate| (block, fate))),
            }
        }
    }
    let mut fates = vec![Fate::Unknown; blocks.len()];
    while let Some((block, fate)) = pending.pop() {
        if fates[block] != fate && fates[block] != Fate::Open {
            fates[block] = if fates[block] == Fate::Unknown { fate } else { Fate::Open };
            pending.extend(predecessors[block].iter().map(|&earlier| (earlier, fates[block])));
        }
    }
    fates
}

pub(super) fn inside(analysis: &Analysis<'_>, script: usize) -> Graph {
    let (program, blocks, mut builder) = (analysis.program(), &analysis.blocks, Builder::default());
    let (info, endings) = (&program.scripts()[script], analysis.endings());
    let own = blocks.at(info.ops.start)..blocks.at(info.ops.end - 1) + 1;
    let is_target: BTreeSet<usize> = own
        .clone()
        .flat_map(|block| blocks.successors[block].iter().filter(move |&&next| next != block + 1))
        .copied()
        .collect();
    let runs_on = |block: usize| {
        matches!(blocks.last(block).1, Op::Set { .. } | Op::Roll { .. } | Op::Battle { .. })
            && !is_target.contains(&(block + 1))
    };
    let written = |&block: &usize| {
        program.sources()[blocks.addresses(block).start].kind != SourceKind::Implicit
            || analysis.block_verdict(block) != Verdict::Unreachable
    };
    let shown: Vec<usize> = own.filter(written).collect();
    let parts: Vec<&[usize]> = shown.chunk_by(|&a, &b| runs_on(a) && b == a + 1).collect();

    let labels: HashMap<usize, &str> =
        info.labels.iter().map(|(name, address)| (*address, name.as_str())).collect();
    for part in &parts {
        let addresses = blocks.addresses(part[0]).start..blocks.addresses(part[part.len() - 1]).end;
        let (first, last) = (
            program.sources()[addresses.start].line,
            program.sources()[addresses.end - 1].end_line,
        );
        let (verdict, ends) =
            (analysis.block_verdict(part[0]), endings.binary_search(&(addresses.end - 1)).is_ok());
        let name =
            if first == last { format!("line {first}") } else { format!("lines {first}–{last}") };
        let node = builder.node(&name, Look::of(verdict, addresses.start == info.ops.start, ends));
        node.caption = labels
            .get(&addresses.start)
            .map(|label| format!("□{}", brief(label, 30)))
            .unwrap_or_default();
        node.remark = if matches!(node.look, Look::Plain) {
            String::new()
        } else {
            node.look.legend().1.into()
        };
        node.details = summary(analysis, addresses);
    }
    for (from, part) in parts.iter().enumerate() {
        let block = part[part.len() - 1];
        for Way { target, reason } in ways_out(blocks, block) {
            let to = match &target {
                Target::Missing(missing) => builder.missing(missing),
                Target::Address(address) => {
                    match parts.binary_search_by_key(&blocks.at(*address), |part| part[0]) {
                        Ok(part) => part,
                        Err(_) if info.ops.contains(address) => continue,
                        Err(_) => builder.outsider(program.place(*address).script, Look::Elsewhere),
                    }
                }
            };
            builder.edge(from, to, Vec::from_iter(reason), is_dead(analysis, block, &target));
        }
    }
    Graph { title: brief(&info.name, 60), ..builder.graph }
}

/// The first words of a stretch of ops, and what it does to variables.
fn summary(analysis: &Analysis<'_>, addresses: Range<usize>) -> Vec<String> {
    let (names, mut lines, mut has_text) = (analysis.program().variables(), Vec::new(), false);
    for op in &analysis.program().ops()[addresses] {
        let line = match op {
            Op::Say { text, .. } | Op::Text(TextOp::Append(text))
                if !std::mem::replace(&mut has_text, true) =>
            {
                text.clone()
            }
            Op::Set { variable, value } => {
                format!("{} = {}", names[*variable], value.describe(names))
            }
            Op::Roll { variable, sides } => format!("{} = roll below {sides}", names[*variable]),
            Op::Battle { variable, party, .. } => {
                format!("{} = battle with {party}", names[*variable])
            }
            _ => continue,
        };
        add_line(&mut lines, brief(&line, 34));
    }
    lines
}

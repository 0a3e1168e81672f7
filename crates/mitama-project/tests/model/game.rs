//! A game whose lines each have a true identity, which its files do not show.

use crate::Dice;
use mitama_project::Encoding;

pub const SCRIPTS: [&str; 2] = ["yr1_00", "b"];
const SPEAKERS: [Option<&str>; 4] = [Some("澪"), Some("澪"), Some("楓"), None];
const REPEATED: [&str; 3] = ["はい", "はい", "いいえ"];

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub identity: usize,
    pub speaker: Option<&'static str>,
    pub text: String,
}

impl Line {
    pub fn equals(&self, other: &Self) -> bool {
        (self.speaker, &self.text) == (other.speaker, &other.text)
    }
}

pub struct Game {
    pub is_mitama: bool,
    /// Every version of each script. Files of any of them may come back.
    versions: [Vec<Vec<Line>>; 2],
    identities: usize,
}

impl Game {
    pub fn new(is_mitama: bool, dice: &mut Dice) -> Self {
        let mut game = Self { is_mitama, versions: Default::default(), identities: 0 };
        for script in 0..SCRIPTS.len() {
            let lines = (0..3 + dice.below(7)).map(|_| game.new_line(dice)).collect();
            game.versions[script].push(lines);
        }
        game
    }

    pub fn lines(&self, script: usize) -> &[Line] {
        self.versions[script].last().unwrap()
    }

    fn new_line(&mut self, dice: &mut Dice) -> Line {
        self.identities += 1;
        let text = match dice.below(2) {
            0 => dice.pick(&REPEATED).into(),
            _ => format!("これは{}番目の文", self.identities),
        };
        Line { identity: self.identities, speaker: dice.pick(&SPEAKERS), text }
    }

    /// Gives what it did, or `None` if no reader could tell what became of the lines.
    pub fn edit(&mut self, script: usize, dice: &mut Dice) -> Option<&'static str> {
        let mut lines = self.lines(script).to_vec();
        let (at, to, new) = (dice.below(lines.len()), dice.below(lines.len()), self.new_line(dice));
        let like = Line { identity: new.identity, ..lines[at].clone() };
        let act =
            dice.pick(&["insert", "delete", "reword", "move", "duplicate", "change a speaker"]);
        match act {
            "insert" => lines.insert(at + dice.below(2), new),
            "delete" => _ = lines.drain(at..lines.len().min(at + 1 + dice.below(2))),
            "reword" => lines[at] = Line { text: like.text.clone() + "ね", ..like },
            "move" => {
                let moved =
                    Vec::from_iter(lines.drain(at..lines.len().min(at + 1 + dice.below(3))));
                lines.splice(to.min(lines.len())..to.min(lines.len()), moved);
            }
            "duplicate" => lines.insert(to + dice.below(2), like),
            _ => lines[at] = Line { speaker: new.speaker, ..like },
        }
        let is_fair =
            !lines.is_empty() && self.versions[script].iter().all(|old| can_be_told(old, &lines));
        is_fair.then(|| self.versions[script].push(lines)).map(|()| act)
    }

    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let text = |script: usize, spell: fn(&Line) -> String| {
            String::from_iter(self.lines(script).iter().map(spell))
        };
        if self.is_mitama {
            let spell =
                |line: &Line| format!("{}「{}」\r\n", line.speaker.unwrap_or_default(), line.text);
            let file = |script| {
                (
                    format!("{}.txt", SCRIPTS[script]),
                    Encoding::CP932.encode(&text(script, spell)).unwrap(),
                )
            };
            return vec![file(0), file(1)];
        }
        let spell = |line: &Line| {
            let speaker = line.speaker.map(|speaker| format!("speaker \"{speaker}\"\n"));
            format!("begin\n{}text \"{}\"\nreturn\n", speaker.unwrap_or_default(), line.text)
        };
        let scenes = [0, 1]
            .map(|script| format!("scene \"{}\"\n{}exit\n", SCRIPTS[script], text(script, spell)));
        let scenario = tssystem::listing::assemble(&scenes.concat(), &Default::default()).unwrap();
        vec![("Scenario.dat".into(), scenario.to_bytes())]
    }
}

/// Swapping two equal lines leaves the very same script, so some edits are beyond any reader. This
/// allows those whose truth is one of the simplest stories of the change: as many lines stay
/// in their order as can, and a text that is alone in both versions is the same line.
fn can_be_told(old: &[Line], new: &[Line]) -> bool {
    let is_alone =
        |line: &Line, lines: &[Line]| lines.iter().filter(|other| other.equals(line)).count() == 1;
    let is_itself =
        |line: &Line| !(is_alone(line, old) && is_alone(line, new)) || new.contains(line);
    old.iter().all(is_itself) && in_common(old, new, Line::eq) == in_common(old, new, Line::equals)
}

/// The length of the longest common subsequence.
fn in_common(old: &[Line], new: &[Line], is_same: fn(&Line, &Line) -> bool) -> usize {
    let mut lengths = vec![vec![0; new.len() + 1]; old.len() + 1];
    for (i, a) in old.iter().enumerate() {
        for (j, b) in new.iter().enumerate() {
            let paired = lengths[i][j] + usize::from(is_same(a, b));
            lengths[i + 1][j + 1] = paired.max(lengths[i][j + 1]).max(lengths[i + 1][j]);
        }
    }
    lengths[old.len()][new.len()]
}

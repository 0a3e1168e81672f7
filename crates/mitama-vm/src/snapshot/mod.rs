//! The machine's state, by name, so that it can be stored.

mod fingerprint;
mod position;

use crate::machine::Scene;
use crate::text_box::TextBox;
use crate::{Effect, MAX_BACKGROUNDS, MAX_CALL_DEPTH, Machine, Op, Program, Ruby, Stage, Stand};
use position::{Position, Positions};
use std::collections::{BTreeMap, HashSet};

const FORMAT: &str = "mitama-snapshot";
const VERSION: u32 = 1;

/// A play-through, frozen. It still loads after the game has been translated.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Snapshot {
    format: String,
    version: u32,
    start: String,
    position: Position,
    calls: Vec<Position>,
    /// Those that are not 0.
    variables: BTreeMap<String, i32>,
    stage: SavedStage,
    pending_stage: SavedStage,
    music: Option<String>,
    party: Vec<String>,
    map_mode: bool,
    title: Option<Position>,
    text: SavedText,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedStage {
    backgrounds: Vec<String>,
    /// Left, right and centre: the picture, and the backgrounds pushed since.
    stands: [(String, Vec<String>); 3],
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedText {
    speaker: String,
    text: String,
    ruby: Vec<(usize, usize, String)>,
    ruby_open: bool,
    script: String,
    line: u32,
    continues: bool,
    shown: bool,
}

/// Why a snapshot cannot be resumed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The data is no snapshot, or is damaged.
    #[error("not a saved state, or a damaged one: {0}")]
    Malformed(String),
    /// A later release wrote it.
    #[error("this saved state is of version {0}, and this release reads up to version {VERSION}")]
    NewerVersion(u32),
    /// The game lacks a script that the snapshot stands in.
    #[error("the state was saved in `{0}`, which this game does not have")]
    MissingScript(String),
    /// More than the text of a script has changed.
    #[error("the logic of `{0}` has changed since the state was saved, so its place there is lost")]
    LogicChanged(String),
}

#[cfg(feature = "serde")]
impl Snapshot {
    /// Writes the versioned file format.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// Reads what this or any earlier release wrote.
    pub fn from_json(json: &str) -> Result<Self, SnapshotError> {
        #[derive(serde::Deserialize)]
        struct Header {
            version: u32,
        }
        let json = json.trim_start_matches('\u{FEFF}');
        let malformed = |error: serde_json::Error| SnapshotError::Malformed(error.to_string());
        match serde_json::from_str(json).map_err(malformed)? {
            Header { version } if version > VERSION => Err(SnapshotError::NewerVersion(version)),
            _ => serde_json::from_str(json).map_err(malformed),
        }
    }
}

impl<'p> Machine<'p> {
    /// Freezes the state. [Resuming](Machine::resume) it gives the events that would come next.
    pub fn snapshot(&self) -> Snapshot {
        let (program, scene) = (self.program, &self.scene);
        let mut positions = Positions::new(program);
        let named = program.variables.iter().cloned().zip(self.variables.iter().copied());
        let text_box = &scene.text_box;
        Snapshot {
            format: FORMAT.into(),
            version: VERSION,
            start: program.scripts[self.start].name.clone(),
            position: positions.name(self.address),
            calls: self.calls.iter().map(|&call| positions.name(call)).collect(),
            variables: named.filter(|&(_, value)| value != 0).collect(),
            stage: save_stage(&scene.shown),
            pending_stage: save_stage(&scene.pending),
            music: scene.music.map(Into::into),
            party: owned(&scene.party),
            map_mode: scene.map_mode,
            title: scene.title.map(|title| positions.name(title)),
            text: SavedText {
                speaker: text_box.speaker.clone(),
                text: text_box.text.clone(),
                ruby: text_box
                    .readings()
                    .iter()
                    .map(|ruby| (ruby.base.start, ruby.base.end, ruby.reading.clone()))
                    .collect(),
                ruby_open: text_box.ruby_open,
                script: program.scripts[text_box.start.0].name.clone(),
                line: text_box.start.1,
                continues: text_box.continues,
                shown: text_box.shown,
            },
        }
    }

    /// Goes on from a snapshot. Variables and assets that the game no longer names are dropped.
    pub fn resume(program: &'p Program, snapshot: &Snapshot) -> Result<Self, SnapshotError> {
        let mut positions = Positions::new(program);
        let address = positions.find(&snapshot.position)?;
        let calls = snapshot
            .calls
            .iter()
            .map(|call| positions.find(call))
            .collect::<Result<Vec<_>, _>>()?;
        let text = &snapshot.text;
        let sound = snapshot.format == FORMAT
            && calls.len() <= MAX_CALL_DEPTH
            && calls.iter().all(|&call| matches!(program.ops[call], Op::Call(_)))
            && text.ruby.iter().all(|&(start, end, _)| text.text.get(start..end).is_some())
            && !(text.ruby_open && text.ruby.is_empty());
        if !sound {
            return Err(SnapshotError::Malformed("its parts do not agree".into()));
        }

        let start = program
            .script(&snapshot.start)
            .ok_or_else(|| SnapshotError::MissingScript(snapshot.start.clone()))?;
        let mut machine = Self::new(program, start);
        (machine.address, machine.calls) = (address, calls);
        for (value, name) in machine.variables.iter_mut().zip(&program.variables) {
            *value = snapshot.variables.get(name).copied().unwrap_or(0);
        }
        let names = Names::of(program);
        machine.scene = Scene {
            pending: names.stage(&snapshot.pending_stage),
            shown: names.stage(&snapshot.stage),
            music: snapshot.music.as_deref().and_then(|track| names.find(track)),
            party: names.list(&snapshot.party),
            map_mode: snapshot.map_mode,
            limit_met: None,
            title: snapshot.title.as_ref().and_then(|title| positions.find(title).ok()),
            text_box: TextBox {
                speaker: text.speaker.clone(),
                text: text.text.clone(),
                ruby: text
                    .ruby
                    .iter()
                    .map(|(start, end, reading)| Ruby {
                        base: *start..*end,
                        reading: reading.clone(),
                    })
                    .collect(),
                ruby_count: text.ruby.len(),
                ruby_open: text.ruby_open,
                start: (program.script(&text.script).unwrap_or(start), text.line),
                continues: text.continues,
                shown: text.shown,
            },
        };
        Ok(machine)
    }
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

fn save_stage(stage: &Stage<'_>) -> SavedStage {
    let stands =
        stage.stands.each_ref().map(|stand| (stand.image.into(), owned(&stand.pushed_since)));
    SavedStage { backgrounds: owned(&stage.backgrounds), stands }
}

/// The program's own copies of the names that a state can hold.
struct Names<'p>(HashSet<&'p str>);

impl<'p> Names<'p> {
    fn of(program: &'p Program) -> Self {
        let name = |op: &'p Op| match op {
            Op::Effect(
                Effect::Image { name, .. }
                | Effect::Music { track: Some(name) }
                | Effect::Party { member: name, .. },
            ) => Some(name.as_str()),
            _ => None,
        };
        Self(program.ops.iter().filter_map(name).collect())
    }

    fn find(&self, name: &str) -> Option<&'p str> {
        self.0.get(name).copied()
    }

    fn list(&self, names: &[String]) -> Vec<&'p str> {
        names.iter().filter_map(|name| self.find(name)).collect()
    }

    fn stage(&self, saved: &SavedStage) -> Stage<'p> {
        let stand = |(image, since): &(String, Vec<String>)| Stand {
            image: self.find(image).unwrap_or_default(),
            pushed_since: self.list(since),
        };
        let backgrounds = self
            .list(&saved.backgrounds[saved.backgrounds.len().saturating_sub(MAX_BACKGROUNDS)..]);
        Stage { backgrounds, stands: saved.stands.each_ref().map(stand), unchanged: 0 }
    }
}

//! What a survey holds.

use serde::Serialize;
use std::collections::BTreeMap;

/// How often each thing occurs.
pub type Counts<K> = BTreeMap<K, usize>;

/// What [`Project::survey`](crate::Project::survey) found. It displays as a report in plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// The version of this format, which is 1.
    pub version: u32,
    /// `mitama` or `tropical-kiss`.
    pub engine: &'static str,
    /// The parts that cannot be read, or that do not come back the same.
    pub damaged: Vec<String>,
    /// Each archive's entries. They round-trip if packing the archive again gives the same bytes.
    pub archives: BTreeMap<String, Tally>,
    /// The scripts, or the one scenario. A script round-trips if its tokens spell out all of it, and a
    /// scenario if its listing assembles to the same bytes.
    pub scripts: Tally,
    /// The `.xa` sounds. They round-trip if their WAV reads back as the same samples.
    pub sounds: Tally,
    /// The sounds by bits, channels and rate.
    pub sound_formats: Counts<String>,
    /// The command words or opcodes, the unknown ones first.
    pub commands: Vec<Usage>,
    /// The sorts of token, the unknown ones first. In Tropical Kiss, their shapes are type numbers.
    pub tokens: Vec<Usage>,
    /// The pages by their widest line, in cells. A half-width letter takes 1, and any other 2.
    pub page_widths: Counts<usize>,
    /// The pages by their number of lines.
    pub page_heights: Counts<usize>,
    /// Each thing that the toolkit assumes about this engine.
    pub assumptions: Vec<Assumption>,
}

/// How some files fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many there are.
    pub count: usize,
    /// How many can be read.
    pub read: usize,
    /// How many can be written back unchanged.
    pub round_trip: usize,
}

/// How a command, an opcode or a sort of token is used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// Its name.
    pub name: String,
    /// Whether the toolkit knows it.
    pub known: bool,
    /// How often it occurs.
    pub count: usize,
    /// The same by the shape of its arguments, such as `name L`.
    pub shapes: Counts<String>,
}

/// What a game's files say about one assumption.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Assumption {
    /// Its name in the manual's page of assumptions.
    pub name: &'static str,
    /// Whether it makes any difference to this game.
    pub met: bool,
    /// Counts that bear on it, by what they count.
    pub evidence: Counts<String>,
}

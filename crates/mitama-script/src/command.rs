//! What commands mean. The words that spell them are in `table`.

use crate::Word;

/// A command whose arguments fit. Flags are numbered `i32`s that start at 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's syntax names its fields")]
pub enum Command {
    /// `FLG flag ON|OFF|value`, `EQU flag [=] value`
    Set { flag: u32, value: i32 },
    /// `INC flag [amount]`, and `DEC` with the amount negated
    Add { flag: u32, amount: i32 },
    /// `RND flag sides`: a value from 0 to `sides - 1`
    Roll { flag: u32, sides: i32 },
    /// `EQUF flag source`
    Copy { flag: u32, source: u32 },
    /// `JMP label`
    Jump { label: Word },
    /// `IFT flag [comparison] value label`, and `FCK flag OFF label` as a comparison with 0
    JumpIf { flag: u32, comparison: Comparison, value: i32, label: Word },
    /// `FCK flag [ON] label`, `FCK flag & flag… label`: jumps if no flag is 0
    JumpIfSet { flags: Vec<u32>, label: Word },
    /// `LOD script`: goes to the top of another script, never to return
    Load { script: Word },
    /// `BATTLE background party`: sets [`Command::BATTLE_FLAG`]
    Battle { background: Word, party: Word },
    /// `END`, `TITLE`, and `SEND` or `SHAEND` outside a menu. A `SHAEND` that follows a `SHA` is
    /// taken to end only the shake, which is for whoever plays the script to tell.
    End,
    /// `BMP image [slot]`: pushes a background or sets a stand
    Show { image: Word, slot: Option<Slot> },
    /// `BMP image [slot] 消去`: removes a background or empties a slot
    Erase { image: Word, slot: Option<Slot> },
    /// `BMP ALL 消去`
    EraseAll,
    /// `UPD transition`: shows the pending stage
    Update { transition: Transition },
    /// `MUS track`, or `MUS STOP` for `None`
    Music { track: Option<Word> },
    /// `SEV name [同]`
    Sound { name: Word, reuse_channel: bool },
    /// `WAIT milliseconds`
    Wait { milliseconds: u32 },
    /// `FADE milliseconds`
    Fade { milliseconds: u32 },
    /// `STS text`: the chapter or place, which is the rest of the line
    Title { text: Word },
    /// `PARTY IN|OUT member`
    Party { joins: bool, member: Word },
    /// `MAP ON|OFF`
    Map { on: bool },
    /// `LEVEL character stat value`
    Level { character: Word, stat: Word, value: i32 },
    /// `SAV`: offers to save
    SavePoint,
    /// `SHA …`: shakes the screen. Nobody knows what its arguments mean.
    Shake,
    /// `EVT`, `SPRATE`, `UIW`, `GSB`, and `EQUF` without two numbers: effect unknown
    Opaque,
}

impl Command {
    /// The flag that a battle sets to 1 for a win and 0 for a loss.
    pub const BATTLE_FLAG: u32 = 20;
}

/// The test of an `IFT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `=`
    Equal,
    /// `>`
    Greater,
    /// `<`
    Less,
}

/// Where a character stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// `L`
    Left,
    /// `R`
    Right,
    /// `C`
    Centre,
}

/// How `UPD` brings in the new picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transition {
    /// `クロス`
    CrossFade,
    /// `ワイプ`
    Wipe,
    /// `ワイプ２`
    Wipe2,
    /// `上下`
    Vertical,
    /// `円１`
    Circle,
    /// `円２`
    Circle2,
    /// Any other word. It is among the line's arguments.
    Unknown,
}

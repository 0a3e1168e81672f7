use std::fmt;

/// What an instruction does. It displays as its name in listings, or else as hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(pub u32);

/// Further names in ts-system-tools' Python library. Listings may use them, but are not printed
/// with them: what these opcodes do is not known.
const ALIASES: [(Opcode, &str); 6] = [
    (Opcode(0x6B), "char_speed"),
    (Opcode(0xBB), "wait"),
    (Opcode(0xED), "hide_col"),
    (Opcode(0xF7), "scene_show"),
    (Opcode(0xF8), "scene_hide"),
    (Opcode::DATE_C, "map"),
];

macro_rules! opcodes {
    ($($number:literal $constant:ident $name:literal $meaning:literal,)*) => {
        impl Opcode {
            $(#[doc = concat!("`", $name, "`: ", $meaning)] pub const $constant: Self = Self($number);)*

            /// The name that listings use, if the opcode is known.
            pub fn name(self) -> Option<&'static str> {
                match self.0 {
                    $($number => Some($name),)*
                    _ => None,
                }
            }

            pub(crate) fn from_name(name: &str) -> Option<Self> {
                let names = [$((Self::$constant, $name)),*];
                names.iter().chain(&ALIASES).find(|row| row.1.eq_ignore_ascii_case(name)).map(|row| row.0)
            }
        }
    };
}

opcodes! {
    0x03 META "meta" "markup, or an option's text",
    0x04 SELECT "select" "the scene that an option leads to",
    0x07 SPEAKER "speaker" "who speaks",
    0x32 TEXT "text" "a run of dialogue",
    0x45 RETURN "return" "waits for the reader, and ends a frame",
    0x48 BEGIN "begin" "clears the text and the speaker",
    0x5A SCENE "scene" "starts a scene",
    0x65 EVENT_CG "event_cg" "shows an event picture",
    0x66 EVENT_CG_ALT "event_cg_" "shows an event picture",
    0x67 BG "bg" "shows a background",
    0x6E IF "if" "runs the next instruction only if its condition holds",
    0x71 SET "set" "makes an assignment",
    0x72 JUMP "jump" "goes to a scene",
    0x73 CHOOSE "choose" "one byte `n`; `n` pairs of `meta` and `select` follow",
    0x77 SOUND "sound" "plays a sound",
    0x79 CHAR_SPRITE "char_sprite" "shows a character",
    0x7A CHAR_HIDE "char_hide" "hides a character",
    0x7B CHAR_SPRITE_ALT "char_sprite_" "shows a character",
    0x7C CALL "call" "goes to a scene, to come back at its `exit`",
    0xA0 EXIT "exit" "returns from a `call`, or else ends the play-through",
    0xA3 VOICE "voice" "plays a voice",
    0xB4 CHAR_MOVE "char_move" "moves a character",
    0xE7 VIDEO "video" "plays a video",
    0xE9 SOUND_ALT "sound_" "plays a sound",
    0xF5 CAMERA "camera" "moves the camera",
    0xFE DATE_A "date_a" "part of the date display",
    0xFF DATE_B "date_b" "part of the date display",
    0x101 DATE_C "date_c" "part of the date display",
    0x10B TITLE "title" "the chapter's title",
}

impl Opcode {
    /// Whether the argument is an expression's records, and not text.
    pub fn takes_formula(self) -> bool {
        matches!(self, Self::IF | Self::SET)
    }

    /// Whether the argument names a scene to go to.
    pub fn takes_scene(self) -> bool {
        matches!(self, Self::JUMP | Self::CALL | Self::SELECT)
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => f.pad(&format!("{:04X}", self.0)),
        }
    }
}

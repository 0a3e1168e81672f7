use encoding_rs::SHIFT_JIS;
use std::fmt;
use std::str::FromStr;

/// The encoding of a script's bytes. Parse one from a name such as `cp932`, `utf-8` or `gbk`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

/// No encoding has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a known encoding; try cp932, utf-8, utf-16le or gbk")]
pub struct UnknownEncoding(String);

impl Encoding {
    /// The game's own encoding: Microsoft's Shift JIS.
    pub const CP932: Self = Self(SHIFT_JIS);
    /// UTF-8.
    pub const UTF_8: Self = Self(encoding_rs::UTF_8);

    /// Encodes `text`, or gives the first character that would not read back as itself.
    ///
    /// ```
    /// use mitama_script::Encoding;
    /// assert_eq!(Encoding::CP932.encode("表"), Ok(vec![0x95, 0x5C]));
    /// assert_eq!(Encoding::CP932.encode("¥500"), Err('¥'));
    /// ```
    pub fn encode(self, text: &str) -> Result<Vec<u8>, char> {
        let bytes: Vec<u8> = match self.0.name() {
            "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            "Shift_JIS" => return mitama_cp932::encode(text).map_err(|error| error.0),
            _ => self.0.encode(text).0.into_owned(),
        };
        let read_back = self.0.decode_without_bom_handling(&bytes).0;
        match text.chars().zip(read_back.chars()).find(|(written, read)| written != read) {
            Some((character, _)) => Err(character),
            None => Ok(bytes),
        }
    }

    /// Turns rising offsets in the decoded text into offsets in `bytes`, in one pass.
    pub(crate) fn offset_mapper(self, bytes: &[u8]) -> impl FnMut(u32) -> usize {
        let mut decoder = self.0.new_decoder_without_bom_handling();
        let mut read = encoding_rs::Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
        let mut decoded = 0;
        move |offset| {
            while decoded < offset as usize && read < bytes.len() {
                let (result, consumed, produced) = decoder.decode_to_utf8_without_replacement(
                    &bytes[read..=read],
                    &mut [0; 16],
                    false,
                );
                read += consumed;
                decoded += produced;
                if let encoding_rs::DecoderResult::Malformed(..) = result {
                    decoded += char::REPLACEMENT_CHARACTER.len_utf8();
                }
            }
            read
        }
    }
}

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        // The web's list of names lacks the one that everybody uses for this encoding.
        let label = if name.eq_ignore_ascii_case("cp932") { "ms932" } else { name };
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        encoding.map(Self).ok_or_else(|| UnknownEncoding(name.into()))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::CP932 { "CP932" } else { self.0.name() })
    }
}

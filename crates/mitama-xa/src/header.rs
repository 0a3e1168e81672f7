use crate::Error;
use crate::block::FRAMES;
use byteorder::{ByteOrder, LE};

/// The width of a code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bits {
    /// The smallest files.
    Four = 4,
    /// The original encoder's usual choice.
    #[default]
    Six = 6,
    /// The best sound.
    Eight = 8,
}

impl Bits {
    /// The size of a block: its profile and its codes.
    pub(crate) fn block_len(self) -> usize {
        1 + FRAMES * self as usize / 8
    }
}

/// The first 32 bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub(crate) data_len: u32,
    pub(crate) declared_frames: u32,
    pub(crate) sample_rate: u16,
    pub(crate) bits: Bits,
    pub(crate) channels: u8,
    pub(crate) loop_start: u32,
    /// Each channel's two samples before the loop start, older first.
    pub(crate) loop_history: [[i16; 2]; 2],
}

impl Header {
    pub(crate) const LEN: usize = 32;
    const MAGIC: &[u8] = b"KWD1";

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let bad = |offset, expected| Err(Error::BadHeader { offset, expected });
        if !bytes.starts_with(Self::MAGIC) {
            return bad(0, "`KWD1`");
        }
        if bytes.len() < Self::LEN {
            return Err(Error::Truncated {
                offset: bytes.len() as u64,
                expected: Self::LEN as u64,
            });
        }
        let mut loop_history = [[0; 2]; 2];
        LE::read_i16_into(&bytes[20..28], loop_history.as_flattened_mut());
        Ok(Self {
            data_len: LE::read_u32(&bytes[4..]),
            declared_frames: LE::read_u32(&bytes[8..]),
            sample_rate: match LE::read_u16(&bytes[12..]) {
                0 => return bad(12, "a sample rate above 0"),
                rate => rate,
            },
            bits: match bytes[14] {
                4 => Bits::Four,
                0 | 6 => Bits::Six,
                8 => Bits::Eight,
                _ => return bad(14, "4, 6 or 8 bits"),
            },
            channels: match bytes[15] {
                channels @ (1 | 2) => channels,
                _ => return bad(15, "1 or 2 channels"),
            },
            loop_start: LE::read_u32(&bytes[16..]),
            loop_history,
        })
    }

    pub(crate) fn to_bytes(&self) -> [u8; Self::LEN] {
        let mut bytes = [0; Self::LEN];
        bytes[..4].copy_from_slice(Self::MAGIC);
        LE::write_u32_into(&[self.data_len, self.declared_frames], &mut bytes[4..12]);
        LE::write_u16(&mut bytes[12..], self.sample_rate);
        bytes[14] = self.bits as u8;
        bytes[15] = self.channels;
        LE::write_u32(&mut bytes[16..], self.loop_start);
        LE::write_i16_into(self.loop_history.as_flattened(), &mut bytes[20..28]);
        bytes
    }

    /// The frames that decoding gives: the declared count, or all that the blocks hold if fewer.
    pub fn frames(&self) -> u32 {
        let held = (self.data_len as usize / self.group_len()) as u64 * FRAMES as u64;
        held.min(self.declared_frames.into()) as u32
    }

    /// The frame count as the file states it.
    pub fn declared_frames(&self) -> u32 {
        self.declared_frames
    }

    /// Frames per second.
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate.into()
    }

    /// The width of the codes. A file that says 0 means 6.
    pub fn bits(&self) -> Bits {
        self.bits
    }

    /// 1 or 2.
    pub fn channels(&self) -> u16 {
        self.channels.into()
    }

    /// The frame that a looping player returns to.
    pub fn loop_start(&self) -> Option<u32> {
        (self.loop_start != 0).then_some(self.loop_start)
    }

    /// The size of one block of every channel.
    pub(crate) fn group_len(&self) -> usize {
        self.bits.block_len() * usize::from(self.channels)
    }
}

use crate::block::{FILTERS, FRAMES, History, unpack};
use crate::{Error, Header, Pcm, lanes};
use std::io::{self, Read};
use std::ops::Range;

/// How many blocks of each channel are read at a time.
const GROUPS_PER_READ: usize = 4096;

/// What happens to a sample that does not fit in 16 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overflow {
    /// It wraps, as in the original decoder.
    #[default]
    Wrap,
    /// It is clamped, as in libbjxa, which sounds better.
    Clamp,
}

/// A streaming decoder. It reads in large pieces, so its source needs no buffering.
#[derive(Debug)]
pub struct Decoder<R> {
    source: R,
    header: Header,
    overflow: Overflow,
    history: [History; 2],
    overflows: u64,
    frames_left: u32,
    /// Bytes of block data read so far.
    consumed: u64,
    blocks: Vec<u8>,
    /// One group's samples, for a caller whose buffer is smaller than that.
    spare: [i16; 2 * FRAMES],
    unread: Range<usize>,
}

impl<R: Read> Decoder<R> {
    /// Reads the header.
    pub fn new(mut source: R) -> Result<Self, Error> {
        let mut bytes = Vec::with_capacity(Header::LEN);
        (&mut source).take(Header::LEN as u64).read_to_end(&mut bytes)?;
        let header = Header::parse(&bytes)?;
        Ok(Self {
            source,
            frames_left: header.frames(),
            header,
            overflow: Overflow::Wrap,
            history: [History::default(); 2],
            overflows: 0,
            consumed: 0,
            blocks: bytes,
            spare: [0; _],
            unread: 0..0,
        })
    }

    /// Chooses what happens to samples that overflow.
    #[must_use]
    pub fn with_overflow(self, overflow: Overflow) -> Self {
        Self { overflow, ..self }
    }

    /// The file's header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How many samples have overflowed so far.
    pub fn overflows(&self) -> u64 {
        self.overflows
    }

    /// How many samples are still to be read, over all channels.
    pub fn remaining(&self) -> u64 {
        u64::from(self.frames_left) * u64::from(self.header.channels) + self.unread.len() as u64
    }

    /// Decodes interleaved samples into `buffer`, of any size, and says how many. 0 is the end.
    pub fn read(&mut self, buffer: &mut [i16]) -> Result<usize, Error> {
        if self.unread.is_empty() {
            if buffer.len() >= self.spare.len() {
                return self.decode_groups(buffer);
            }
            let mut spare = self.spare;
            self.unread = 0..self.decode_groups(&mut spare)?;
            self.spare = spare;
        }
        let count = buffer.len().min(self.unread.len());
        buffer[..count].copy_from_slice(&self.spare[self.unread.start..][..count]);
        self.unread.start += count;
        Ok(count)
    }

    /// Decodes all that is left.
    pub fn read_to_end(&mut self) -> Result<Pcm, Error> {
        let (mut samples, mut buffer) = (
            Vec::new(),
            vec![0; self.remaining().clamp(1, (GROUPS_PER_READ * FRAMES) as u64) as usize],
        );
        while let count @ 1.. = self.read(&mut buffer)? {
            samples.extend_from_slice(&buffer[..count]);
        }
        Ok(Pcm::new(self.header.sample_rate(), self.header.channels(), samples))
    }

    fn decode_groups(&mut self, buffer: &mut [i16]) -> Result<usize, Error> {
        let channels = usize::from(self.header.channels);
        let room = (buffer.len() / (channels * FRAMES)).min(GROUPS_PER_READ);
        let frames = (self.frames_left as usize).min(room * FRAMES);
        let first = self.consumed;
        self.blocks.clear();
        let wanted = (frames.div_ceil(FRAMES) * self.header.group_len()) as u64;
        self.blocks.reserve(wanted as usize);
        self.consumed += (&mut self.source).take(wanted).read_to_end(&mut self.blocks)? as u64;
        self.expect_up_to(first + wanted)?;

        let samples = &mut buffer[..frames * channels];
        match channels {
            1 => self.filter_blocks::<1>(samples, first)?,
            _ => self.filter_blocks::<2>(samples, first)?,
        }
        self.frames_left -= frames as u32;
        if self.frames_left == 0 {
            // Surplus blocks are not decoded, but a file that lacks them is still truncated.
            let declared = u64::from(self.header.data_len);
            let mut surplus = (&mut self.source).take(declared - self.consumed);
            self.consumed += io::copy(&mut surplus, &mut io::sink())?;
            self.expect_up_to(declared)?;
        }
        Ok(frames * channels)
    }

    fn expect_up_to(&self, end: u64) -> Result<(), Error> {
        if self.consumed < end {
            let [offset, expected] = [self.consumed, self.header.data_len.into()].map(file_offset);
            return Err(Error::Truncated { offset, expected });
        }
        Ok(())
    }

    /// Decodes `self.blocks`, which start `first` bytes into the block data.
    fn filter_blocks<const N: usize>(
        &mut self,
        samples: &mut [i16],
        first: u64,
    ) -> Result<(), Error> {
        let (bits, block_len) = (self.header.bits, self.header.bits.block_len());
        let frames = samples.as_chunks_mut::<N>().0;
        let premises = lanes::guess(bits, &self.blocks, frames);
        for (index, (block, premise)) in
            self.blocks.chunks_exact(block_len).zip(premises).enumerate()
        {
            let filter = block[0] >> 4;
            let weights = *FILTERS.get(usize::from(filter)).ok_or_else(|| {
                let at = first + (index * block_len) as u64;
                Error::BadFilter { block: at / block_len as u64, offset: file_offset(at), filter }
            })?;
            let (frames, channel) = (&mut frames[index / N * FRAMES..], index % N);
            let mut history = self.history[channel];
            if premise == Some(history) {
                history = History {
                    last: frames[FRAMES - 1][channel].into(),
                    before: frames[FRAMES - 2][channel].into(),
                };
            } else {
                for (frame, delta) in frames.iter_mut().zip(unpack(bits, &block[1..], block[0])) {
                    let mut sample = history.predict(weights) + i32::from(delta);
                    if i16::try_from(sample).is_err() {
                        sample = bring_in_range(sample, self.overflow);
                        self.overflows += 1;
                    }
                    history = history.then(sample);
                    frame[channel] = sample as i16;
                }
            }
            self.history[channel] = history;
        }
        Ok(())
    }
}

fn file_offset(in_block_data: u64) -> u64 {
    Header::LEN as u64 + in_block_data
}

/// Cold, so that overflow is a rare branch and not a link in the chain of samples.
#[cold]
fn bring_in_range(sample: i32, overflow: Overflow) -> i32 {
    match overflow {
        Overflow::Wrap => (sample as i16).into(),
        Overflow::Clamp => sample.clamp(i16::MIN.into(), i16::MAX.into()),
    }
}

use std::io;

/// Why audio could not be decoded or encoded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A header field has a value that the format does not allow.
    #[error("not KWD1 audio: expected {expected} at offset {offset}")]
    BadHeader {
        /// The field's offset.
        offset: u64,
        /// What it may hold.
        expected: &'static str,
    },
    /// The file is shorter than its header says.
    #[error("truncated: the audio ends at offset {offset}, but should run to {expected}")]
    Truncated {
        /// Where the file ends.
        offset: u64,
        /// Where it should end.
        expected: u64,
    },
    /// A block names a filter that does not exist.
    #[error("block {block} at offset {offset} uses filter {filter}, but the filters are 0 to 4")]
    BadFilter {
        /// The block's number, from 0, counting both channels.
        block: u64,
        /// The block's offset.
        offset: u64,
        /// The filter that it names.
        filter: u8,
    },
    /// The format holds one or two channels.
    #[error("the audio has {0} channels, and KWD1 holds 1 or at most 2")]
    Channels(u16),
    /// The format holds rates from 1 to 65535.
    #[error("the sample rate is {0} Hz, and KWD1 holds 1 to 65535: resample the audio first")]
    SampleRate(u32),
    /// The samples do not divide evenly among the channels.
    #[error("the samples end in the middle of a frame")]
    PartialFrame,
    /// The loop would start past the last frame.
    #[error("the loop starts at frame {start}, but the audio has {frames} frames")]
    LoopPastEnd {
        /// The requested frame.
        start: u32,
        /// How many there are.
        frames: u32,
    },
    /// The result would not fit the 32-bit sizes of its format.
    #[error("the audio would be over the limit of 4 GiB")]
    TooLong,
    /// A WAV file is malformed, or of a kind that cannot be read.
    #[error("cannot read the WAV file at offset {offset}: {reason}")]
    BadWav {
        /// The offset of the chunk at fault.
        offset: u64,
        /// What is wrong with it.
        reason: String,
    },
    /// The reader or the writer failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

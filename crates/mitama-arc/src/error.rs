use std::io;

/// Why an archive could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file has no table that fits it. The format has no magic number to go by.
    #[error("not an .arc archive, or cut short: at offset {offset}, {reason}")]
    NotAnArchive {
        /// Where the file stopped making sense.
        offset: u64,
        /// What was expected there.
        reason: String,
    },
    /// One entry cannot be read. The others may be sound.
    #[error("entry `{entry}` at offset {offset}: {reason}")]
    BadEntry {
        /// The entry's name.
        entry: String,
        /// Where in the file its payload starts.
        offset: u64,
        /// What is wrong with it.
        reason: String,
    },
    /// A name is longer than its field.
    #[error("the name `{name}` takes {length} bytes in CP932, and the limit is 24")]
    NameTooLong {
        /// The name.
        name: String,
        /// Its length in CP932.
        length: usize,
    },
    /// A name holds a character that the table cannot.
    #[error("the name `{name}` holds {character:?}, which a CP932 name cannot")]
    NameNotCp932 {
        /// The name.
        name: String,
        /// The first such character.
        character: char,
    },
    /// There are more than [`MAX_ENTRIES`](crate::MAX_ENTRIES) entries.
    #[error("{0} entries are over the limit of {max}", max = crate::MAX_ENTRIES)]
    TooManyEntries(usize),
    /// An offset or a size does not fit its 32-bit field.
    #[error("the archive or one entry would be over the format's limit of 4 GiB")]
    TooLarge,
    /// A [`Writer`](crate::Writer) was not given the number of new entries announced to it.
    #[error("{announced} new entries were announced, but {given} were given")]
    WrongCount {
        /// The number that the table has room for.
        announced: usize,
        /// The number of calls to `add`.
        given: usize,
    },
    /// [`Writer::replace`](crate::Writer::replace) named an entry that the base does not have.
    #[error("the base archive has no entry number {0}")]
    NoSuchEntry(usize),
    /// The reader or the writer failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

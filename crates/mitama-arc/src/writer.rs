use crate::record::{Record, table_end};
use crate::{Archive, Entry, Error, MAX_ENTRIES, Name, lzss};
use byteorder::{LE, WriteBytesExt};
use std::io::{self, Read, Seek, SeekFrom, Write};

/// An entry's data as it will be stored. Payloads can be made on several threads at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Payload {
    stored: Vec<u8>,
    size: usize,
}

impl Payload {
    /// Compresses `data`, or keeps it raw if it does not shrink, as the format requires.
    pub fn pack(data: Vec<u8>) -> Self {
        let stored = lzss::encode(&data);
        if stored.len() < data.len() { Self { stored, size: data.len() } } else { Self::raw(data) }
    }

    /// Keeps `data` raw. The game stores all `.xa` entries so.
    pub fn raw(data: Vec<u8>) -> Self {
        Self { size: data.len(), stored: data }
    }
}

/// Writes an archive one payload at a time, from nothing or over an existing one.
///
/// Over a base, it copies the file through and splices the changes in. Order, name fields, gaps,
/// shared payloads and trailing bytes all survive, so with no change the output is the base.
#[derive(Debug)]
pub struct Writer<W, R = io::Empty> {
    out: W,
    written: u64,
    slots: Vec<Slot>,
    announced: usize,
    base: Base<R>,
}

#[derive(Debug)]
struct Slot {
    record: Record,
    /// The record still describes a payload of the base, at its offset there.
    inherited: bool,
    /// No other entry has a byte of that payload, so a replacement can take its place.
    exclusive: bool,
}

#[derive(Debug)]
struct Base<R> {
    file: R,
    len: u64,
    count: usize,
    /// All before this offset is copied or replaced. It never lies inside a payload.
    cursor: u64,
    /// Where each copied stretch starts: in the base, and in the output.
    moves: Vec<(u64, u64)>,
    damaged: Vec<Entry>,
}

impl<W: Write + Seek> Writer<W> {
    /// Starts an archive of exactly `count` entries at the beginning of `out`.
    pub fn new(out: W, count: usize) -> Result<Self, Error> {
        Writer::over(&Archive::default(), io::empty(), out, count)
    }
}

impl<W: Write + Seek, R: Read + Seek> Writer<W, R> {
    /// Starts a copy of `base`, which was opened from `file`, with room for `added` new entries.
    pub fn over(base: &Archive, file: R, mut out: W, added: usize) -> Result<Self, Error> {
        let count = base.entries().len();
        let total = count.saturating_add(added);
        if total > MAX_ENTRIES {
            return Err(Error::TooManyEntries(total));
        }
        let written = out.seek(SeekFrom::Start(table_end(total)))?;
        let cursor = table_end(count);
        let slots = inherit(base);
        let damaged =
            base.entries().iter().filter(|entry| entry.check().is_err()).cloned().collect();
        let base = Base {
            file,
            len: base.file_len.max(cursor),
            count,
            cursor,
            moves: Vec::new(),
            damaged,
        };
        Ok(Self { out, written, slots, announced: added, base })
    }

    /// Gives the base's entry number `index` new data.
    ///
    /// Replace entries in the order of their offsets, and before adding any. Another order gives
    /// a correct archive too, but leaves the old payloads in it.
    pub fn replace(&mut self, index: usize, payload: &Payload) -> Result<(), Error> {
        let slot = self.slots[..self.base.count].get(index).ok_or(Error::NoSuchEntry(index))?;
        let (name, old) = (slot.record.name, slot.record.extent());
        if slot.exclusive && old.start >= self.base.cursor {
            self.copy_base_to(old.start)?;
            self.base.cursor = old.end;
        }
        self.slots[index] = self.store(name, payload)?;
        Ok(())
    }

    /// Adds an entry after all others.
    pub fn add(&mut self, name: Name, payload: &Payload) -> Result<(), Error> {
        self.copy_base_to(self.base.len)?;
        let slot = self.store(name, payload)?;
        self.slots.push(slot);
        Ok(())
    }

    /// Writes the table and hands the output back.
    ///
    /// Once anything has changed, a damaged entry of the base is an error unless it was replaced:
    /// other bytes could move under it, and make it look sound.
    pub fn finish(mut self) -> Result<W, Error> {
        let given = self.slots.len() - self.base.count;
        if given != self.announced {
            return Err(Error::WrongCount { announced: self.announced, given });
        }
        if self.slots.iter().any(|slot| !slot.inherited) {
            self.base
                .damaged
                .iter()
                .filter(|entry| self.slots[entry.index()].inherited)
                .try_for_each(Entry::check)?;
        }
        self.copy_base_to(self.base.len)?;
        let mut table = Vec::new();
        table.write_u32::<LE>(self.slots.len() as u32)?;
        for slot in &mut self.slots {
            if slot.inherited {
                slot.record.offset = self.base.moved(slot.record.offset)?;
            }
            table.extend(slot.record.encode());
        }
        self.out.rewind()?;
        self.out.write_all(&table)?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn store(&mut self, name: Name, payload: &Payload) -> Result<Slot, Error> {
        let record = Record {
            name,
            size: field(payload.size as u64)?,
            stored_size: field(payload.stored.len() as u64)?,
            offset: field(self.written)?,
        };
        self.written = field(record.extent().end)?.into();
        self.out.write_all(&payload.stored)?;
        Ok(Slot { record, inherited: false, exclusive: false })
    }

    fn copy_base_to(&mut self, end: u64) -> Result<(), Error> {
        let Base { file, cursor, moves, .. } = &mut self.base;
        if moves.last().is_none_or(|&(from, _)| from < *cursor) || end > *cursor {
            moves.push((*cursor, self.written));
        }
        let length = end - *cursor;
        self.written = field(self.written + length)?.into();
        file.seek(SeekFrom::Start(*cursor))?;
        if io::copy(&mut file.take(length), &mut self.out)? < length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        *cursor = end;
        Ok(())
    }
}

impl<R> Base<R> {
    /// The output offset of the base's byte at `offset`.
    fn moved(&self, offset: u32) -> Result<u32, Error> {
        let later = self.moves.partition_point(|&(from, _)| from <= offset.into());
        match self.moves[..later].last() {
            Some((from, to)) => field(u64::from(offset) - from + to),
            // An empty entry may point anywhere, even into the table.
            None => Ok(offset),
        }
    }
}

fn field(value: u64) -> Result<u32, Error> {
    u32::try_from(value).map_err(|_| Error::TooLarge)
}

fn inherit(base: &Archive) -> Vec<Slot> {
    let slot = |entry: &Entry| {
        let exclusive = entry.record.extent().end <= base.file_len;
        Slot { record: entry.record, inherited: true, exclusive }
    };
    let mut slots: Vec<Slot> = base.entries().iter().map(slot).collect();
    let mut by_offset: Vec<&mut Slot> = slots.iter_mut().collect();
    by_offset.sort_by_key(|slot| (slot.record.offset, slot.record.stored_size));
    let mut covered = 0;
    for i in 0..by_offset.len() {
        let extent = by_offset[i].record.extent();
        let next = by_offset.get(i + 1).map_or(u64::MAX, |slot| slot.record.offset.into());
        by_offset[i].exclusive &= covered <= extent.start && extent.end <= next;
        covered = covered.max(extent.end);
    }
    slots
}

use crate::Error;
use crate::slices::{SliceReader, Slices};
use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

/// The largest file that is read into memory in one piece.
pub const MAX_IN_MEMORY: u64 = 256 << 20;

/// A file to read. It is not open, so threads can each open their own.
#[derive(Clone)]
pub struct File {
    path: PathBuf,
    home: Home,
}

#[derive(Clone)]
enum Home {
    Disk,
    Memory(Arc<[u8]>),
    Slices(Arc<dyn Slices>),
}

/// An open [`File`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Reader {
    /// A file on disk. Between two of these, the system can copy without our reading the bytes.
    Disk(fs::File),
    /// A file in memory.
    Memory(Cursor<Arc<[u8]>>),
    /// A file that the host hands over in slices.
    Slices(SliceReader),
}

impl File {
    /// The file at a path.
    pub fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), home: Home::Disk }
    }

    /// A file with this name and these bytes.
    pub fn in_memory(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: name.into(), home: Home::Memory(bytes.into().into()) }
    }

    /// A file with this name, whose bytes are fetched as they are needed.
    pub fn in_slices(name: impl Into<PathBuf>, slices: impl Slices + 'static) -> Self {
        Self { path: name.into(), home: Home::Slices(Arc::new(slices)) }
    }

    /// What messages call it: its path or, in memory, its name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its path, if it is on disk.
    pub fn disk_path(&self) -> Option<&Path> {
        matches!(self.home, Home::Disk).then_some(&self.path)
    }

    /// Its name, without any folder.
    pub fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    /// Opens it.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn open(&self) -> Result<Reader, Error> {
        match &self.home {
            Home::Disk => {
                fs::File::open(&self.path).map(Reader::Disk).map_err(Error::io(&self.path))
            }
            Home::Memory(bytes) => Ok(Reader::Memory(Cursor::new(bytes.clone()))),
            Home::Slices(slices) => Ok(Reader::Slices(SliceReader::new(slices.clone()))),
        }
    }

    /// How many bytes it has.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn size(&self) -> Result<u64, Error> {
        self.open()?.seek(SeekFrom::End(0)).map_err(Error::io(&self.path))
    }

    /// The CRC-32 of its bytes, as a zip has it.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn crc32(&self) -> Result<u32, Error> {
        crate::seal::crc32(self.open()?).map_err(Error::io(&self.path))
    }

    /// Reads all of it.
    ///
    /// # Errors
    /// If the system refuses, or the file is over [`MAX_IN_MEMORY`].
    pub fn read(&self) -> Result<Vec<u8>, Error> {
        match &self.home {
            Home::Disk => read(&self.path),
            Home::Memory(bytes) => Ok(bytes.to_vec()),
            Home::Slices(slices) if slices.size() > MAX_IN_MEMORY => {
                Err(Error::TooLarge { path: self.path.clone() })
            }
            Home::Slices(slices) => {
                let mut bytes = vec![0; slices.size() as usize];
                slices.fill(0, &mut bytes).map_err(Error::io(&self.path))?;
                Ok(bytes)
            }
        }
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Disk(file) => file.read(buffer),
            Self::Memory(bytes) => bytes.read(buffer),
            Self::Slices(slices) => slices.read(buffer),
        }
    }
}

impl Seek for Reader {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match self {
            Self::Disk(file) => file.seek(position),
            Self::Memory(bytes) => bytes.seek(position),
            Self::Slices(slices) => slices.seek(position),
        }
    }
}

/// Reads a whole file from disk.
///
/// # Errors
/// If the system refuses, or the file is over [`MAX_IN_MEMORY`].
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let read_within_limit = || {
        let file = fs::File::open(path)?;
        let size = file.metadata()?.len();
        if size > MAX_IN_MEMORY {
            return Ok(None);
        }
        // A pipe has no size, so the limit is applied again.
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(MAX_IN_MEMORY + 1).read_to_end(&mut bytes)?;
        Ok(Some(bytes).filter(|bytes| bytes.len() as u64 <= MAX_IN_MEMORY))
    };
    read_within_limit().map_err(Error::io(path))?.ok_or(Error::TooLarge { path: path.into() })
}

/// Whether two readers give the same bytes, in constant memory.
///
/// # Errors
/// If either fails.
pub fn same_content(a: impl Read, b: impl Read) -> io::Result<bool> {
    const BUFFER_LEN: usize = 64 << 10;
    let mut a = BufReader::with_capacity(BUFFER_LEN, a);
    let mut b = BufReader::with_capacity(BUFFER_LEN, b);
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(length);
        b.consume(length);
    }
}

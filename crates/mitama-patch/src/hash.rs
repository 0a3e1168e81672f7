use crate::Error;
use mitama_files::File;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::io::{BufRead, BufReader};
use std::path::Path;

/// A SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Hash(#[serde(with = "hex")] [u8; 32]);

impl Hash {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    pub fn of_all(parts: &[Self]) -> Self {
        Self::of_bytes(&Vec::from_iter(parts.iter().flat_map(|part| part.0)))
    }

    pub fn abbreviated(self) -> String {
        hex::encode(&self.0[..4])
    }

    pub fn of(file: &File) -> Result<Self, Error> {
        let mut reader = BufReader::with_capacity(1 << 16, file.open()?);
        let mut hasher = Sha256::new();
        loop {
            let bytes = reader.fill_buf().map_err(Error::io(file.path()))?;
            let length = bytes.len();
            if length == 0 {
                return Ok(Self(hasher.finalize().into()));
            }
            hasher.update(bytes);
            reader.consume(length);
        }
    }

    /// `None` if nothing is there. A link is refused, since it could lead out of the game.
    pub fn at(path: &Path) -> Result<Option<Self>, Error> {
        match path.symlink_metadata() {
            Ok(found) if found.is_file() => Self::of(&File::on_disk(path)).map(Some),
            Ok(_) => Err(Error::NotPlain { path: path.into() }),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::io(path)(error)),
        }
    }
}

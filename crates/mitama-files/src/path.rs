//! Questions about a path.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The extension, in lower case.
pub fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether `path` is a pipe or a device, which can be written to but not replaced.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Where a path leads, or will lead once its missing folders are made.
///
/// Ask this before deciding that an output does not exist yet. The system finds nothing at
/// `new/../game` while `new` is missing, but making `new` turns that path into `game`.
pub fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let mut resolved = Path::new(".").canonicalize().unwrap_or_default();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = resolved.pop(),
                // On Windows, `C:` alone means the current folder of that drive.
                Component::Prefix(_) => resolved.push(part),
                Component::RootDir | Component::Normal(_) => {
                    resolved.push(part);
                    resolved = resolved.canonicalize().unwrap_or(resolved);
                }
            }
        }
        resolved
    })
}

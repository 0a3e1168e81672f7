use crate::console::Console;
use crate::files::{self, Draft, InFile};
use anyhow::{Context, Result};
use mitama_game::Assets;
use mitama_stage::{Picture, Renderer};
use mitama_vm::{AssetKind, Event};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Frames have four digits, which also keeps an endless loop from filling the disk.
const MAX_FRAMES: usize = 9999;

type Loader<'a> = Box<dyn FnMut(&str) -> Option<Picture> + 'a>;

pub(super) struct Frames<'a> {
    folder: &'a Path,
    renderer: Renderer<Loader<'a>>,
    written: usize,
}

impl<'a> Frames<'a> {
    pub fn new(console: &'a Console, folder: &'a Path, assets: Option<&'a Assets>) -> Result<Self> {
        files::make_folder(folder)?;
        if assets.is_none() {
            console.warn("Tropical Kiss has no `UPD`, so there are no frames to write");
        }
        let load = move |name: &str| {
            let picture = || -> Result<Option<Picture>> {
                let file = assets.map_or(Ok(None), |assets| assets.read(AssetKind::Image, name))?;
                file.map(|file| Picture::from_bmp(&file))
                    .transpose()
                    .with_context(|| format!("the image `{name}`"))
            };
            picture().map_err(|error| console.warn(error)).ok().flatten()
        };
        Ok(Self { folder, renderer: Renderer::new(Box::new(load)), written: 0 })
    }

    pub fn report_leftovers(&self, console: &Console) {
        let next = self.path(self.written + 1);
        if next.exists() {
            console.warn(format_args!(
                "{} and any later frames are left from an earlier run",
                next.display()
            ));
        }
    }

    fn path(&self, number: usize) -> PathBuf {
        self.folder.join(format!("{number:04}.png"))
    }

    /// The inner error says that the limit is reached.
    pub fn write(&mut self, event: &Event<'_>) -> Result<Result<(), String>> {
        if self.written == MAX_FRAMES {
            return Ok(Err(format!(
                "{}: stopped at the limit of {MAX_FRAMES} frames",
                event.place
            )));
        }
        self.written += 1;
        let path = self.path(self.written);
        let mut draft = Draft::new(path.clone())?;
        draft.file().write_all(&self.renderer.render(event.stage).to_png()).in_file(&path)?;
        draft.close().commit().map(Ok)
    }
}

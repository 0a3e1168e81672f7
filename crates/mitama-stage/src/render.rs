use crate::Picture;
use mitama_vm::{Slot, Stage};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// The width of the screen.
pub const WIDTH: u32 = 640;
/// The height of the screen.
pub const HEIGHT: u32 = 480;

/// How many pixels of decoded pictures are kept: about forty screens.
const CACHED_PIXELS: usize = 12 << 20;

/// Draws stages. It asks `load` for pictures by name, and leaves out any that it does not get.
#[derive(Debug)]
pub struct Renderer<L> {
    load: L,
    cache: HashMap<String, Arc<Picture>>,
    /// Outlives the cache, so that a missing picture is asked for once.
    sizes: HashMap<String, Option<(u32, u32)>>,
}

impl<L: FnMut(&str) -> Option<Picture>> Renderer<L> {
    /// Makes a renderer with nothing loaded.
    pub fn new(load: L) -> Self {
        Self { load, cache: HashMap::new(), sizes: HashMap::new() }
    }

    /// What the player sees.
    pub fn render(&mut self, stage: &Stage<'_>) -> Picture {
        // Only the layers above the topmost one that fills the screen can show.
        let (mut base, mut layers, mut seen) = ([0; 3], Vec::new(), HashSet::new());
        for &name in stage.backgrounds().iter().rev().filter(|&&name| seen.insert(name)) {
            if let Some(colour) = mitama_vm::plain_colour(name) {
                base = colour;
                break;
            }
            layers.push(name);
            if self.size(name).is_some_and(|(width, height)| width >= WIDTH && height >= HEIGHT) {
                break;
            }
        }
        let mut frame =
            Picture::from_fn(WIDTH, HEIGHT, |_, _| base).expect("the screen is within the limit");
        for picture in layers.into_iter().rev().filter_map(|name| self.picture(name)) {
            draw(&mut frame, &picture, (0, 0), &[]);
        }

        for (slot, stand) in stage.stands() {
            let removed =
                stand.pushed_since().iter().any(|name| self.size(name) == Some((WIDTH, HEIGHT)));
            let Some(picture) = (!removed).then(|| self.picture(stand.image())).flatten() else {
                continue;
            };
            let spare = i64::from(WIDTH) - i64::from(picture.width());
            let x = match slot {
                Slot::Left => 0,
                Slot::Right => spare,
                Slot::Centre => spare.div_euclid(2),
            };
            draw(
                &mut frame,
                &picture,
                (x, i64::from(HEIGHT) - i64::from(picture.height())),
                &transparency(&picture),
            );
        }
        frame
    }

    fn size(&mut self, name: &str) -> Option<(u32, u32)> {
        let known = self.sizes.get(&name.to_lowercase()).copied();
        known.unwrap_or_else(|| {
            self.picture(name).map(|picture| (picture.width(), picture.height()))
        })
    }

    fn picture(&mut self, name: &str) -> Option<Arc<Picture>> {
        let key = name.to_lowercase();
        if !mitama_vm::needs_file(name) || self.sizes.get(&key) == Some(&None) {
            return None;
        }
        if !self.cache.contains_key(&key) {
            if self.cache.values().map(|picture| picture.pixels.len()).sum::<usize>()
                > CACHED_PIXELS
            {
                self.cache.clear();
            }
            let picture = (self.load)(name);
            self.sizes.insert(
                key.clone(),
                picture.as_ref().map(|picture| (picture.width(), picture.height())),
            );
            self.cache.insert(key.clone(), Arc::new(picture?));
        }
        self.cache.get(&key).cloned()
    }
}

/// Draws `picture` with its top left corner at `(left, top)`, but for the pixels marked to `skip`.
fn draw(frame: &mut Picture, picture: &Picture, (left, top): (i64, i64), skip: &[bool]) {
    let (width, height) = (i64::from(picture.width()), i64::from(picture.height()));
    for y in top.max(0)..(top + height).min(HEIGHT.into()) {
        for x in left.max(0)..(left + width).min(WIDTH.into()) {
            let from = ((y - top) * width + x - left) as usize;
            if skip.get(from) != Some(&true) {
                frame.pixels[(y * i64::from(WIDTH) + x) as usize] = picture.pixels[from];
            }
        }
    }
}

/// Marks the near-black pixels that connect to the border. Dark hair and eyes do not.
fn transparency(picture: &Picture) -> Vec<bool> {
    const NEAR_BLACK: u8 = 12;
    let (width, count) = (picture.width() as usize, picture.pixels.len());
    let sides = (0..count).step_by(width).flat_map(|row| [row, row + width - 1]);
    let mut pending: Vec<usize> = (0..width).chain(count - width..count).chain(sides).collect();
    let mut transparent = vec![false; count];
    while let Some(at) = pending.pop() {
        if at < count
            && !transparent[at]
            && picture.pixels[at].iter().all(|&channel| channel <= NEAR_BLACK)
        {
            transparent[at] = true;
            // A step off a side lands on the opposite one, which is on the border anyway.
            pending.extend([at + 1, at.wrapping_sub(1), at + width, at.wrapping_sub(width)]);
        }
    }
    transparent
}

//! Paints flat shapes with smooth edges.

use mitama_stage::Picture;

pub type Outline = Vec<(f64, f64)>;

/// A colour as `0xRRGGBB`.
pub type Colour = u32;

pub struct Canvas {
    width: usize,
    pixels: Vec<[f64; 3]>,
}

fn channels(colour: Colour) -> [f64; 3] {
    [16, 8, 0].map(|shift| f64::from((colour >> shift) as u8))
}

fn mix(below: [f64; 3], above: [f64; 3], share: f64) -> [f64; 3] {
    [0, 1, 2].map(|channel| below[channel] + (above[channel] - below[channel]) * share)
}

pub fn polygon(corners: &[(i32, i32)]) -> Outline {
    corners.iter().map(|&(x, y)| (x.into(), y.into())).collect()
}

pub fn rectangle(x: i32, y: i32, width: i32, height: i32) -> Outline {
    polygon(&[(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
}

/// Rounds a polygon off by Chaikin's corner cutting.
pub fn blob(corners: &[(i32, i32)]) -> Outline {
    let cut = |outline: Outline, _| {
        let ends = outline.iter().zip(outline.iter().cycle().skip(1));
        let between =
            |a: (f64, f64), b: (f64, f64), t| (a.0 + (b.0 - a.0) * t, a.1 + (b.1 - a.1) * t);
        ends.flat_map(|(&a, &b)| [between(a, b, 0.25), between(a, b, 0.75)]).collect()
    };
    (0..3).fold(polygon(corners), cut)
}

pub fn oval(x: i32, y: i32, across: i32, down: i32) -> Outline {
    let octagon = [(12, 5), (5, 12), (-5, 12), (-12, 5), (-12, -5), (-5, -12), (5, -12), (12, -5)];
    let place = |(dx, dy): (f64, f64)| {
        (f64::from(x) + dx * f64::from(across) / 12.0, f64::from(y) + dy * f64::from(down) / 12.0)
    };
    blob(&octagon).into_iter().map(place).collect()
}

impl Canvas {
    pub fn black(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![[0.0; 3]; width * height] }
    }

    /// Fills the rows between each two stops, from the one's colour to the other's.
    pub fn gradient(&mut self, stops: &[(usize, Colour)]) {
        for (&(top, from), &(bottom, to)) in stops.iter().zip(&stops[1..]) {
            for y in top..bottom {
                let share = (y - top) as f64 / (bottom - top) as f64;
                self.pixels[y * self.width..][..self.width].fill(mix(
                    channels(from),
                    channels(to),
                    share,
                ));
            }
        }
    }

    pub fn fill(&mut self, colour: Colour, outline: &Outline) {
        self.tint(colour, 1.0, outline);
    }

    pub fn tint(&mut self, colour: Colour, opacity: f64, outline: &Outline) {
        const SCANS: [f64; 4] = [0.125, 0.375, 0.625, 0.875];
        let top = outline.iter().fold(f64::MAX, |top, point| top.min(point.1)) as usize;
        let bottom = outline.iter().fold(0.0, |bottom, point| point.1.max(bottom)) as usize;
        for (y, row) in self.pixels.chunks_mut(self.width).enumerate().take(bottom + 1).skip(top) {
            let mut cover = vec![0.0; row.len()];
            for scan in SCANS {
                for span in crossings(outline, y as f64 + scan).chunks_exact(2) {
                    let touched = cover.iter_mut().enumerate().take(span[1] as usize + 1);
                    for (x, cover) in touched.skip(span[0] as usize) {
                        let inside = span[1].min(x as f64 + 1.0) - span[0].max(x as f64);
                        *cover += inside.max(0.0) / SCANS.len() as f64;
                    }
                }
            }
            for (pixel, cover) in row.iter_mut().zip(cover).filter(|&(_, cover)| cover > 0.0) {
                *pixel = mix(*pixel, channels(colour), cover * opacity);
            }
        }
    }

    pub fn mirror(&mut self) {
        self.pixels.chunks_mut(self.width).for_each(<[_]>::reverse);
    }

    pub fn picture(&self) -> Picture {
        let pixel = |x, y| {
            self.pixels[y as usize * self.width + x as usize].map(|level| level.round() as u8)
        };
        Picture::from_fn(self.width as u32, (self.pixels.len() / self.width) as u32, pixel)
            .expect("a small picture")
    }
}

/// Where an outline's edges cross a row, from left to right.
fn crossings(outline: &Outline, y: f64) -> Vec<f64> {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let crossing = edges.filter(|(a, b)| (a.1 <= y) != (b.1 <= y));
    let mut found =
        Vec::from_iter(crossing.map(|(a, b)| a.0 + (y - a.1) / (b.1 - a.1) * (b.0 - a.0)));
    found.sort_by(f64::total_cmp);
    found
}

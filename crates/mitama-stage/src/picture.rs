use image::codecs::bmp::{BmpDecoder, BmpEncoder};
use image::{DynamicImage, ExtendedColorType, ImageDecoder};
use std::io::Cursor;

/// The most pixels in a picture. The game's fill at most 640 × 480.
pub const MAX_PIXELS: u64 = 1 << 25;

/// Why a picture could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is damaged, or of another format.
    #[error("cannot read the picture: {0}")]
    Malformed(String),
    /// The picture has no pixels, or more than [`MAX_PIXELS`].
    #[error("the picture is {0} × {1}, and the limit is from 1 to {MAX_PIXELS} pixels")]
    BadSize(u32, u32),
}

/// An RGB picture. The engine has no alpha: black is what shows through.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({} × {})", self.width, self.height)
    }
}

impl Picture {
    /// Paints a picture from the colour at each `x` and `y`.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut colour: impl FnMut(u32, u32) -> [u8; 3],
    ) -> Result<Self, Error> {
        check_size(width, height)?;
        Ok(Self {
            width,
            height,
            pixels: (0..width * height).map(|i| colour(i % width, i / width)).collect(),
        })
    }

    /// Reads a BMP file, laying it over black if it has transparency.
    pub fn from_bmp(file: &[u8]) -> Result<Self, Error> {
        let decoder = BmpDecoder::new(Cursor::new(file)).map_err(malformed)?;
        let (width, height) = decoder.dimensions();
        check_size(width, height)?;
        let image = DynamicImage::from_decoder(decoder).map_err(malformed)?;
        // Some editors declare an alpha channel, and leave it at 0 throughout.
        let with_alpha = image.as_rgba8().filter(|rgba| rgba.pixels().any(|pixel| pixel[3] > 0));
        let pixels = match with_alpha {
            Some(rgba) => rgba.chunks_exact(4).map(over_black).collect(),
            None => image.into_rgb8().as_chunks().0.to_vec(),
        };
        Ok(Self { width, height, pixels })
    }

    /// Reads a PNG file of any depth and colour type, laying it over black.
    pub fn from_png(file: &[u8]) -> Result<Self, Error> {
        let ((width, height), pixels) = read_png(file, over_black)?;
        Ok(Self { width, height, pixels })
    }

    /// Writes a BMP file as the game has them: 24 bits, and two spare bytes at the end.
    pub fn to_bmp(&self) -> Vec<u8> {
        let mut file = Vec::new();
        BmpEncoder::new(&mut file)
            .encode(self.pixels.as_flattened(), self.width, self.height, ExtendedColorType::Rgb8)
            .expect("the size was checked");
        file.extend([0, 0]);
        file
    }

    /// Writes a PNG file, quickly rather than as small as can be.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()));
        written.expect("the size was checked");
        file
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixels, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }
}

/// What a PNG file shows over any background. Two files that look the same give equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Appearance(Size, Vec<[u8; 4]>);

impl Appearance {
    /// Reads a PNG file of any depth and colour type.
    pub fn of_png(file: &[u8]) -> Result<Self, Error> {
        let with_alpha = |pixel: &[u8]| {
            let [red, green, blue] = over_black(pixel);
            [red, green, blue, pixel[pixel.len() - 1]]
        };
        read_png(file, with_alpha).map(|(size, pixels)| Self(size, pixels))
    }
}

type Size = (u32, u32);

fn read_png<P>(file: &[u8], pixel: impl Fn(&[u8]) -> P) -> Result<(Size, Vec<P>), Error> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(malformed)?;
    let (width, height) = reader.info().size();
    check_size(width, height)?;
    let channels = reader.output_color_type().0.samples();
    let mut samples = vec![0; width as usize * height as usize * channels];
    reader.next_frame(&mut samples).map_err(malformed)?;
    Ok(((width, height), samples.chunks_exact(channels).map(pixel).collect()))
}

/// `pixel` is grey or RGB, and then alpha.
fn over_black(pixel: &[u8]) -> [u8; 3] {
    let (colour, alpha) = pixel.split_at(pixel.len() - 1);
    let alpha = u16::from(alpha[0]);
    [0, 1, 2].map(|i| ((u16::from(colour[i % colour.len()]) * alpha + 127) / 255) as u8)
}

fn check_size(width: u32, height: u32) -> Result<(), Error> {
    match u64::from(width) * u64::from(height) {
        1..=MAX_PIXELS => Ok(()),
        _ => Err(Error::BadSize(width, height)),
    }
}

fn malformed(error: impl ToString) -> Error {
    Error::Malformed(error.to_string())
}

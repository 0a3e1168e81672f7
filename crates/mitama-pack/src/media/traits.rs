//! What a file's header says about it, in words that can be compared and shown.

use super::Kind;
use byteorder::{BE, ByteOrder, LE};
use mitama_xa::Decoder;

/// How a BMP stores its pixels, if that is not the plain way of the game's own pictures.
pub(super) fn unusual_bmp_layout(data: &[u8]) -> Option<String> {
    let header = data.get(..34)?;
    match (LE::read_u32(&header[14..]), LE::read_u16(&header[28..])) {
        (12, _) => Some("an OS/2 header".into()),
        (_, bits) if bits != 24 => Some(format!("{bits} bits a pixel")),
        _ if LE::read_i32(&header[22..]) < 0 => Some("its rows from the top down".into()),
        (40, _) => None,
        _ => Some("a header of a later version".into()),
    }
}

/// The traits in which a replacement should agree with its original, always in the same order.
pub(super) fn traits(data: &[u8]) -> Option<Vec<String>> {
    let size = |width: u32, height: u32| format!("{width} × {height} pixels");
    let sound = |rate: u32, channels: u16| {
        let plural = if channels == 1 { "" } else { "s" };
        vec![format!("a rate of {rate} Hz"), format!("{channels} channel{plural}")]
    };
    let with_bits = |mut traits: Vec<String>, bits: u16| {
        traits.push(format!("{bits} bits a sample"));
        traits
    };
    Some(match Kind::by_content(data)? {
        Kind::Bmp => {
            let side = |at: usize| Some(LE::read_i32(data.get(at..at + 4)?).unsigned_abs());
            let layout = unusual_bmp_layout(data).unwrap_or("plain rows of 24 bits a pixel".into());
            vec![size(side(18)?, side(22)?), layout]
        }
        Kind::Png => {
            let header = data.get(16..24)?;
            vec![size(BE::read_u32(header), BE::read_u32(&header[4..]))]
        }
        Kind::Xa => {
            let decoder = Decoder::new(data).ok()?;
            let header = decoder.header();
            with_bits(sound(header.sample_rate(), header.channels()), header.bits() as u16)
        }
        Kind::Wav => {
            let format = after(data, b"fmt ")?.get(4..20)?;
            let traits = sound(LE::read_u32(&format[4..]), LE::read_u16(&format[2..]));
            with_bits(traits, LE::read_u16(&format[14..]))
        }
        Kind::Ogg => {
            let header = after(data, b"\x01vorbis")?.get(4..9)?;
            sound(LE::read_u32(&header[1..]), header[0].into())
        }
        Kind::Other("JPEG") => {
            let frame = jpeg_frame(data)?;
            vec![size(BE::read_u16(&frame[7..]).into(), BE::read_u16(&frame[5..]).into())]
        }
        Kind::Other(_) => return None,
    })
}

fn after<'a>(data: &'a [u8], mark: &[u8]) -> Option<&'a [u8]> {
    let at = data.windows(mark.len()).position(|window| window == mark)?;
    Some(&data[at + mark.len()..])
}

/// The segment that starts a JPEG's frame.
fn jpeg_frame(data: &[u8]) -> Option<&[u8]> {
    let mut at = 2;
    loop {
        let segment = data.get(at..at + 9)?;
        if matches!(segment, [0xFF, 0xC0..=0xC3, ..]) {
            return Some(segment);
        }
        at += 2 + usize::from(BE::read_u16(&segment[2..]));
    }
}

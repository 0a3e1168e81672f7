//! A replacement picture or sound is converted to what the original was, or the difference is named.

use crate::Desk;
use crate::archives::{archive, entry};
use mitama_stage::Picture;
use mitama_xa::{Decoder, EncodeOptions, Pcm};

fn picture(width: u32, blue: u8) -> Picture {
    Picture::from_fn(width, 2, |x, y| [x as u8, y as u8, blue]).unwrap()
}

/// `picture(4, blue)` with 32 bits a pixel, written by hand.
fn deep_bmp(blue: u8) -> Vec<u8> {
    let header = [86, 0, 54, 40, 4, 2, 32 << 16 | 1, 0, 32, 0, 0, 0, 0].map(u32::to_le_bytes);
    let pixels = [1, 0].into_iter().flat_map(|y| (0..4).flat_map(move |x| [blue, y, x, 255]));
    b"BM".iter().copied().chain(header.concat()).chain(pixels).collect()
}

fn xa(rate: u32) -> Vec<u8> {
    mitama_xa::encode(&Pcm::new(rate, 1, vec![0; 320]), &EncodeOptions::default()).unwrap()
}

/// 320 frames of mono, with the length that the header claims and any chunk after them.
fn wav(rate: u32, claimed: u32, after: &[u8]) -> Vec<u8> {
    let format = [16, 1 << 16 | 1, rate, 2 * rate, 16 << 16 | 2].map(u32::to_le_bytes).concat();
    let riff = claimed.wrapping_add(36 + after.len() as u32).to_le_bytes();
    let samples = [0, 9].repeat(320);
    [b"RIFF", &riff[..], b"WAVEfmt ", &format, b"data", &claimed.to_le_bytes(), &samples, after]
        .concat()
}

/// What is stored for `a.bmp` or `a.xa`, and the warnings.
fn replace(name: &str, data: &[u8]) -> (Vec<u8>, String) {
    let desk = Desk::new();
    desk.write("base.arc", archive(&[("a.bmp", &picture(4, 0).to_bmp()), ("a.xa", &xa(8000))]));
    desk.write(&format!("in/{name}"), data);
    let said = desk.exits(0, "arc-pack in new.arc --base base.arc").err;
    let is_sound = name.ends_with("xa") || name.ends_with("wav");
    let warnings = said.lines().filter(|line| line.starts_with("warning")).collect();
    (entry(&desk.read("new.arc"), if is_sound { "a.xa" } else { "a.bmp" }), warnings)
}

#[test]
fn pictures() {
    let edited = picture(4, 9).to_bmp();
    let wider = picture(8, 9);
    for (name, data, stored, word) in [
        ("a.bmp", &edited, &edited, ""),
        ("a.png", &picture(4, 9).to_png(), &edited, ""),
        ("a.bmp", &picture(4, 9).to_png(), &edited, "a PNG file, so it is converted"),
        ("a.bmp", &deep_bmp(9), &edited, "32 bits"),
        ("a.png", &wider.to_png(), &wider.to_bmp(), "8 × 2 pixels, but the original has 4 × 2"),
        ("a.bmp", &b"\xFF\xD8\xFF".to_vec(), &b"\xFF\xD8\xFF".to_vec(), "JPEG"),
        ("a.jpg", &b"\xFF\xD8\xFF".to_vec(), &picture(4, 0).to_bmp(), "does not replace it"),
    ] {
        let (found, said) = replace(name, data);
        assert!(
            found == *stored && said.contains(word) && said.is_empty() == word.is_empty(),
            "{name}: {said}"
        );
    }
}

#[test]
fn sounds() {
    let sampler =
        [u32::from_le_bytes(*b"smpl"), 60, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 96, 319, 0, 0];
    let looping = wav(8000, 640, &sampler.map(u32::to_le_bytes).concat());
    for (name, data, loop_start, word) in [
        ("a.wav", wav(8000, 640, &[]), None, ""),
        ("a.wav", looping.clone(), Some(96), ""),
        ("a.xa", wav(8000, 640, &[]), None, "a WAV file, so it is converted"),
        ("a.wav", wav(11025, 640, &[]), None, "11025 Hz, but the original has a rate of 8000 Hz"),
        ("a.xa", xa(11025), None, "11025 Hz"),
        ("a.wav", wav(8000, 0x7FFF_EFFC, &[]), None, ""),
        ("a.wav", wav(8000, u32::MAX, &[7]), None, ""),
        ("a.wav", wav(8000, 0, &[]), None, ""),
    ] {
        let (stored, said) = replace(name, &data);
        let header = Decoder::new(stored.as_slice()).unwrap().header().clone();
        assert_eq!((header.frames(), header.loop_start()), (320, loop_start));
        assert!(said.contains(word) && said.is_empty() == word.is_empty(), "{name}: {said}");
    }
    let desk = Desk::new();
    desk.write("a.wav", looping);
    desk.run("wav2xa a.wav");
    assert!(desk.run("xa2wav a.xa --info").contains("loop from frame 96"));
}

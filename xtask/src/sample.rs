//! The sample games. Pictures and sounds use integers alone, so every machine makes the same bytes.

use anyhow::{Result, anyhow};
use mitama_arc::{Name, Payload, Writer};
use mitama_script::Encoding;
use mitama_stage::Picture;
use mitama_xa::{EncodeOptions, Pcm};
use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

const RATE: i32 = 22050;

fn folder() -> PathBuf {
    crate::workspace().join("docs/sample")
}

pub fn write() -> Result<()> {
    for (path, bytes) in build()? {
        let path = folder().join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, bytes)?;
    }
    Ok(())
}

fn build() -> Result<Vec<(&'static str, Vec<u8>)>> {
    let source = |name: &str| fs::read_to_string(folder().join("source").join(name));
    let script = |number| {
        let name = format!("yr1_{number:02}.txt");
        let bytes = Encoding::CP932.encode(&source(&name)?.replace('\n', "\r\n"));
        Ok((name, bytes.map_err(|character| anyhow!("`{character}` is not CP932"))?))
    };
    let scenario = tssystem::listing::assemble(&source("Scenario.tsa")?, &Default::default());
    let pictures = [
        ("bg001.bmp", seascape([250, 140, 70], false)?),
        ("bg002.bmp", seascape([40, 50, 100], false)?),
        ("CG01.bmp", seascape([40, 50, 100], true)?),
        ("t01_1.bmp", girl()?),
    ];
    Ok(vec![
        ("game/text.arc", archive((0..5).map(script).collect::<Result<Vec<_>>>()?)?),
        ("game/mitama.arc", archive(pictures.map(|(name, picture)| (name, picture.to_bmp())))?),
        ("game/bgm.arc", archive([("S001.xa", tune(&[294, 349, 440, 392, 349, 294])?)])?),
        ("game/se.arc", archive([("SE001.xa", tune(&[880])?)])?),
        ("game/kunoichi.arc", archive([("YR1_00_0001.XA", tune(&[523, 587])?)])?),
        ("game/battle.arc", archive([("cat.pty", b"// one large cat\r\n".to_vec())])?),
        ("tropical/Scenario.dat", scenario.map_err(|errors| anyhow!("{errors:?}"))?.to_bytes()),
    ])
}

fn archive(entries: impl IntoIterator<Item = (impl AsRef<str>, Vec<u8>)>) -> Result<Vec<u8>> {
    let entries: Vec<_> = entries.into_iter().collect();
    let mut writer = Writer::new(Cursor::new(Vec::new()), entries.len())?;
    for (name, data) in entries {
        let payload =
            if data.starts_with(b"KWD1") { Payload::raw(data) } else { Payload::pack(data) };
        writer.add(Name::new(name.as_ref())?, &payload)?;
    }
    Ok(writer.finish()?.into_inner())
}

/// A lighthouse on a cape, under a sky that is `horizon` at its lowest.
fn seascape(horizon: [u32; 3], lit: bool) -> Result<Picture> {
    let shade =
        |colour: [u32; 3], percent: u32| colour.map(|channel| (channel * percent / 100) as u8);
    Ok(Picture::from_fn(640, 480, |x, y| match (x.abs_diff(360), y) {
        (0..14, 100..124) if lit => [255, 240, 150],
        (0..14, 100..124) | (0..20, 90..100) => [30, 30, 40],
        (across, 124..290) if across < 14 + (y - 124) / 16 => {
            [[225, 225, 220], [190, 60, 50]][(y / 40 % 2) as usize]
        }
        (across, 290..) if across < 50 + (y - 290) => [40, 70, 45],
        (across, _) if lit && y.abs_diff(112) < 8 + across / 6 => [210, 200, 140],
        (_, 320..) => shade(horizon, 45),
        _ => shade(horizon, 40 + y / 16 * 3),
    })?)
}

/// Her eyes are as black as the surround, which only they do not touch.
fn girl() -> Result<Picture> {
    Ok(Picture::from_fn(320, 480, |x, y| {
        let within = |cx: u32, cy: u32, radius: u32| {
            x.abs_diff(cx).pow(2) + y.abs_diff(cy).pow(2) < radius.pow(2)
        };
        match () {
            () if within(138, 195, 7) || within(182, 195, 7) => [0; 3],
            () if within(160, 195, 58) && y > 165 => [250, 215, 185],
            () if within(160, 180, 72) => [80, 45, 35],
            () if y > 245 && x.abs_diff(160) < 30 + (y - 245) / 3 => [70, 130, 190],
            () => [0; 3],
        }
    })?)
}

/// Plucked triangle waves, a third of a second each.
fn tune(pitches: &[i32]) -> Result<Vec<u8>> {
    const NOTE: i32 = RATE / 3;
    let note = |pitch: i32| {
        (0..NOTE).map(move |i| {
            (((i * pitch % RATE - RATE / 2).abs() - RATE / 4) * (NOTE - i) / NOTE) as i16
        })
    };
    let pcm = Pcm::new(RATE as u32, 1, pitches.iter().copied().flat_map(note).collect());
    Ok(mitama_xa::encode(&pcm, &EncodeOptions::default())?)
}

#[test]
fn the_sample_is_what_its_sources_build() {
    for (path, bytes) in build().unwrap() {
        assert!(
            fs::read(folder().join(path)).unwrap() == bytes,
            "{path} is stale: run `cargo xtask sample`"
        );
    }
}

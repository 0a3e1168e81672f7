//! The libraries on one core, beside their plain references.

use super::{fastest, speeds};
use crate::reference;
use anyhow::{Result, ensure};
use mitama_arc::lzss;
use mitama_xa::{Bits, Decoder, Effort, EncodeOptions, Pcm};
use tssystem::scenario::Scenario;

pub(super) fn run() -> Result<()> {
    let pictures: Vec<u8> = (0..8).flat_map(reference::arc::picture).collect();
    for (name, data) in [
        ("pictures", pictures),
        ("text", reference::arc::text(4 << 20)),
        ("a run of one byte", vec![7; 4 << 20]),
        ("noise of two values", reference::arc::static_noise(2 << 20, 2)),
        ("noise of six values", reference::arc::static_noise(2 << 20, 6)),
    ] {
        let (stored, mut output) = (lzss::encode(&data), vec![0; data.len()]);
        let plain = fastest(15, || reference::arc::decode(&stored, &mut output));
        speeds(
            &format!("LZSS decoding, {name}"),
            data.len(),
            "MB",
            fastest(15, || lzss::decode(&stored, &mut output)),
            "ring buffer",
            plain,
        );
        ensure!(output == data, "LZSS does not read back");
        let greedy = fastest(3, || reference::arc::encode_greedy(&data));
        speeds(
            &format!("LZSS encoding, {name}"),
            data.len(),
            "MB",
            fastest(3, || lzss::encode(&data)),
            "greedy",
            greedy,
        );
    }
    [Bits::Four, Bits::Six, Bits::Eight].into_iter().try_for_each(kwd1)?;
    for megabytes in [20, 200] {
        let file = reference::tssystem::generated(megabytes * 1_000_000);
        let (ours, plain) = (
            fastest(3, || Scenario::parse(&file)),
            fastest(1, || reference::tssystem::instructions(&file)),
        );
        speeds(
            &format!("Decrypting and parsing a scenario of {megabytes} MB"),
            file.len(),
            "MB",
            ours,
            "plain reader",
            plain,
        );
    }
    Ok(())
}

fn kwd1(bits: Bits) -> Result<()> {
    let (voice, mut options) = (reference::xa::voice(1 << 19), EncodeOptions::default());
    options.bits = bits;
    let stereo = Pcm::new(
        22050,
        2,
        voice.iter().zip(voice.iter().rev()).flat_map(|(&left, &right)| [left, right]).collect(),
    );
    let mut file = mitama_xa::encode(&stereo, &options)?;
    // Filter 0 has no chain to wait for, and would flatter the result.
    file[32..]
        .iter_mut()
        .step_by(1 + 4 * bits as usize)
        .for_each(|profile| *profile |= u8::from(*profile < 0x10) << 4);

    let (mut ours, mut plain) = (stereo.samples.clone(), stereo.samples.clone());
    let mut decode = || {
        let (mut decoder, mut filled) = (Decoder::new(file.as_slice())?, 0);
        while let count @ 1.. = decoder.read(&mut ours[filled..])? {
            filled += count;
        }
        anyhow::Ok(())
    };
    let (seconds, baseline) = (
        fastest(15, &mut decode),
        fastest(15, || reference::xa::decode_into(&file, false, &mut plain)),
    );
    speeds(
        &format!("KWD1 stereo decoding, {} bits", bits as u8),
        ours.len(),
        "M samples",
        seconds,
        "one sample at a time",
        baseline,
    );
    ensure!(ours == plain, "the decoders disagree");

    let mono = Pcm::new(22050, 1, voice[..1 << 17].to_vec());
    let exhaustive = fastest(1, || reference::xa::encode_exhaustively(&mono.samples, bits as u32));
    for (effort, name) in [(Effort::Normal, ""), (Effort::Best, ", `--best`")]
        .into_iter()
        .take(if bits == Bits::Six { 2 } else { 1 })
    {
        options.effort = effort;
        let seconds = fastest(3, || mitama_xa::encode(&mono, &options));
        speeds(
            &format!("KWD1 encoding, {} bits{name}", bits as u8),
            mono.samples.len(),
            "M samples",
            seconds,
            "every filter and shift",
            exhaustive,
        );
    }
    Ok(())
}

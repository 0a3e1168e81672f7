use super::batch::{convert_all, expand};
use crate::Command;
use crate::console::Console;
use crate::files::{self, InFile};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mitama_xa::{Bits, Effort, EncodeOptions, wav};
use std::io::Write;
use std::path::PathBuf;

/// Encode WAV as KWD1 .xa audio
#[derive(clap::Parser, Debug)]
#[command(
    name = "wav2xa",
    version,
    after_help = "Examples:
  wav2xa line.wav
  wav2xa theme.wav -o S001.xa --bits 8 --best --loop 88200"
)]
pub struct WavToXa {
    /// Files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A file or a folder [default: beside each input]
    #[arg(short, long, value_name = "FILE|DIR")]
    output: Option<PathBuf>,
    /// Bits per sample
    #[arg(long, default_value = "6", value_parser = bits())]
    bits: Bits,
    /// Search much longer for slightly less noise
    #[arg(long)]
    best: bool,
    /// The frame that a looping player returns to
    #[arg(long = "loop", value_name = "FRAME")]
    loop_start: Option<u32>,
}

fn bits() -> impl TypedValueParser<Value = Bits> {
    PossibleValuesParser::new(["4", "6", "8"]).map(|text| match text.as_str() {
        "4" => Bits::Four,
        "6" => Bits::Six,
        _ => Bits::Eight,
    })
}

impl Command for WavToXa {
    fn run(self, console: &Console) -> Result<()> {
        let mut options = EncodeOptions::default();
        (options.bits, options.loop_start) = (self.bits, self.loop_start);
        options.effort = if self.best { Effort::Best } else { Effort::Normal };
        let inputs = expand(console, &self.files, "wav");
        let output = self.output.as_deref();
        convert_all(console, &self.files, &inputs, output, "xa", |input, output, file| {
            let pcm = wav::read(&files::read(input)?).in_file(input)?;
            file.write_all(&mitama_xa::encode(&pcm, &options).in_file(input)?).in_file(output)
        })
    }
}

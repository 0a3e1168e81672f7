//! `xa2wav` and `wav2xa`.

mod batch;
mod wav2xa;
mod xa2wav;

pub use wav2xa::WavToXa;
pub use xa2wav::XaToWav;

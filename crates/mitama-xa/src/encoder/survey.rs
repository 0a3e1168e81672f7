//! Ranks filters and shifts by trying the likely ones side by side, in vector lanes.

use super::Profile;
use crate::Bits;
use crate::block::{FILTERS, History};
use std::array::from_fn;

/// Each filter is tried at the scale that just holds its largest residual, one above it, and two
/// below, where clipping a peak can pay for finer steps.
const SCALES: usize = 4;
const LANES: usize = FILTERS.len() * SCALES;

/// Profiles in order of the error that they make on `targets`, least first.
pub(super) fn rank(
    targets: &[i32],
    history: History,
    bits: Bits,
) -> impl Iterator<Item = Profile> + Clone {
    let lowest = FILTERS.map(|weights| lowest_scale(targets, history, weights, bits));
    let profile = move |lane: usize| Profile {
        filter: lane / SCALES,
        scale: lowest[lane / SCALES] + (lane % SCALES) as u32,
        bits,
    };
    let mut errors = simulate(targets, history, &from_fn(profile));
    (0..LANES).map(move |_| {
        let best =
            (0..LANES).fold(0, |best, lane| if errors[lane] < errors[best] { lane } else { best });
        errors[best] = f32::INFINITY;
        profile(best)
    })
}

fn lowest_scale(targets: &[i32], mut history: History, weights: [i32; 2], bits: Bits) -> u32 {
    let mut peaks = 0;
    for &target in targets {
        peaks |= (target - history.predict(weights)).unsigned_abs();
        history = history.then(target);
    }
    let fitting = (u32::BITS - peaks.leading_zeros()).saturating_sub(bits as u32 - 1);
    fitting.saturating_sub(2).min(16 - bits as u32 + 1 - SCALES as u32)
}

/// The squared error of each profile.
///
/// Floats let every processor's vector unit do this. They hold the decoder's integers exactly,
/// except near full scale, where the ranking is approximate; the winner is coded exactly anyway.
fn simulate(targets: &[i32], history: History, profiles: &[Profile; LANES]) -> [f32; LANES] {
    let [k1, k2] =
        [0, 1].map(|k| profiles.map(|profile| FILTERS[profile.filter][k] as f32 / 256.0));
    let step = profiles.map(|profile| (1 << profile.scale) as f32);
    let per_step = step.map(f32::recip);
    let limit = (1 << (profiles[0].bits as u32 - 1)) as f32;

    let (mut last, mut before) = ([history.last as f32; LANES], [history.before as f32; LANES]);
    let mut errors = [0.0; LANES];
    for &target in targets {
        let target = target as f32;
        for lane in 0..LANES {
            let predicted = truncate(last[lane] * k1[lane] + before[lane] * k2[lane]);
            // The quarter breaks ties upwards, as the integer code does.
            let code = round((target - predicted + 0.25) * per_step[lane]);
            let code = if code < -limit { -limit } else { code };
            let code = if code > limit - 1.0 { limit - 1.0 } else { code };
            let sample = predicted + code * step[lane];
            (before[lane], last[lane]) = (last[lane], sample);
            // An overflow means that the exact coder has to settle for the next code.
            let miss = (sample - target).abs();
            let miss = if sample.abs() > 32768.0 { step[lane] - miss } else { miss };
            errors[lane] += miss * miss;
        }
    }
    errors
}

/// `x.round_ties_even()` for `|x| < 2²²`, which baseline x86-64 has no instruction for.
#[inline]
fn round(x: f32) -> f32 {
    const PUSHES_OUT_THE_FRACTION: f32 = 1.5 * (1 << 23) as f32;
    x + PUSHES_OUT_THE_FRACTION - PUSHES_OUT_THE_FRACTION
}

/// `x.trunc()` for a whole number of 64ths, as every prediction is.
#[inline]
fn truncate(x: f32) -> f32 {
    round(x - (0.5 - 1.0 / 128.0_f32).copysign(x))
}

#[test]
fn float_tricks_match_the_plain_forms() {
    assert!(FILTERS.as_flattened().iter().all(|weight| weight % 4 == 0));
    for x in (-6_000_000..6_000_000).step_by(97).map(|n| n as f32 / 64.0) {
        assert_eq!((round(x), truncate(x)), (x.round_ties_even(), x.trunc()), "{x}");
    }
}

//! The nearest code is not always the best: the other neighbour can leave a history that predicts
//! the next samples better. This keeps the few best sequences going.

use super::{Coded, Profile};
use crate::block::{FRAMES, History};

const WIDTH: usize = 12;

pub(super) fn search(
    profile: Profile,
    targets: &[i32; FRAMES],
    audible: usize,
    history: History,
) -> Option<Coded> {
    let mut beam = vec![Coded::start(profile, history)];
    let mut next: Vec<Coded> = Vec::with_capacity(2 * WIDTH);
    for (i, &target) in targets.iter().enumerate() {
        for path in &beam {
            let Some((predicted, allowed)) = path.outlook() else { continue };
            let below = (target - predicted) >> profile.scale;
            for code in [below, below + 1] {
                let mut longer = *path;
                longer.push(
                    i,
                    predicted,
                    code.clamp(*allowed.start(), *allowed.end()),
                    target,
                    audible,
                );
                // Paths with one history have one future, so only the better is worth a place.
                match next.iter_mut().find(|other| other.history == longer.history) {
                    Some(other) if other.error > longer.error => *other = longer,
                    Some(_) => {}
                    None => next.push(longer),
                }
            }
        }
        next.sort_by_key(|path| path.error);
        beam.clear();
        beam.extend(next.drain(..).take(WIDTH));
    }
    beam.first().copied()
}

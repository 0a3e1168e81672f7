//! A layered layout of one connected graph, from top to bottom.
//!
//! Boxes lie in the even layers. Each edge has a bend in every layer that it crosses, and its label
//! takes up room at the first, so nothing is ever drawn over text.

use super::TooTangled;

pub(super) const MAX_BENDS: usize = 500_000;

/// The room between neighbours, and between layers.
pub(super) const GAP: (f64, f64) = (18.0, 26.0);
const SWEEPS: usize = 24;

#[derive(Clone, Copy, Default)]
pub(super) struct Area {
    /// The middle of the top side.
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

pub(super) struct Path {
    /// From the upper box to the lower. Each has the height of its layer.
    pub bends: Vec<Area>,
    /// The edge itself runs from the lower box to the upper.
    pub upwards: bool,
}

pub(super) struct Layout {
    pub boxes: Vec<Area>,
    pub paths: Vec<Path>,
    pub width: f64,
    pub height: f64,
}

/// Lays out boxes of the given sizes, and edges with the sizes of their labels. No edge may lead to
/// its own box.
pub(super) fn lay_out(
    boxes: &[(f64, f64)],
    edges: &[(usize, usize, (f64, f64))],
) -> Result<Layout, TooTangled> {
    let sized = |(width, height)| Area { width, height, ..Area::default() };
    let mut layer_of = layer_numbers(boxes.len(), edges);
    let mut items: Vec<Area> = boxes.iter().copied().map(sized).collect();
    // Each item's neighbours above it, and below it.
    let mut neighbours = vec![[Vec::new(), Vec::new()]; boxes.len()];
    let mut chains = Vec::new();
    for &(from, to, label) in edges {
        let upwards = layer_of[from] > layer_of[to];
        let (mut upper, lower) = if upwards { (to, from) } else { (from, to) };
        let first = items.len();
        for layer in layer_of[upper] + 1..=layer_of[lower] {
            let next = if layer == layer_of[lower] { lower } else { items.len() };
            if next != lower {
                items.push(sized(if next == first { label } else { (0.0, 0.0) }));
                layer_of.push(layer);
                neighbours.push(Default::default());
            }
            neighbours[upper][1].push(next);
            neighbours[next][0].push(upper);
            upper = next;
        }
        if items.len() > MAX_BENDS {
            return Err(TooTangled);
        }
        chains.push((first..items.len(), upwards));
    }

    let mut layers = vec![Vec::new(); layer_of.iter().max().map_or(0, |last| last + 1)];
    layer_of.iter().enumerate().for_each(|(item, &layer)| layers[layer].push(item));
    for sweep in 0..SWEEPS {
        // Early sweeps untangle, looking one way. Later ones straighten, looking both ways.
        let (side, untangling) = (sweep % 2, sweep <= SWEEPS / 3);
        for index in 0..layers.len() {
            let number = if side == 0 { index } else { layers.len() - 1 - index };
            let pull = |&item: &usize| {
                let near: Vec<f64> = neighbours[item]
                    .iter()
                    .enumerate()
                    .filter(|&(at, _)| !untangling || at == side)
                    .flat_map(|(_, near)| near)
                    .map(|&other| items[other].x)
                    .collect();
                (
                    item,
                    if near.is_empty() {
                        items[item].x
                    } else {
                        near.iter().sum::<f64>() / near.len() as f64
                    },
                )
            };
            let mut wishes: Vec<(usize, f64)> = layers[number].iter().map(pull).collect();
            if untangling {
                wishes.sort_by(|a, b| a.1.total_cmp(&b.1));
                layers[number] = wishes.iter().map(|wish| wish.0).collect();
            }
            spread(&wishes, &mut items);
        }
    }

    let left = items.iter().map(|item| item.x - item.width / 2.0).fold(f64::INFINITY, f64::min);
    let (mut width, mut top) = (0.0_f64, 0.0);
    for layer in &layers {
        let height = layer.iter().map(|&item| items[item].height).fold(0.0, f64::max);
        for &index in layer {
            let item = &mut items[index];
            *item = Area {
                x: item.x - left,
                y: top,
                width: item.width,
                height: if index < boxes.len() { item.height } else { height },
            };
            width = width.max(item.x + item.width / 2.0);
        }
        top += height + GAP.1;
    }
    let paths = chains
        .into_iter()
        .map(|(bends, upwards)| Path { bends: items[bends].to_vec(), upwards })
        .collect();
    items.truncate(boxes.len());
    Ok(Layout { boxes: items, paths, width, height: top - GAP.1 })
}

/// Puts each box two layers below the lowest that leads to it. Edges that close a loop do not count.
fn layer_numbers(count: usize, edges: &[(usize, usize, (f64, f64))]) -> Vec<usize> {
    let mut successors = vec![Vec::new(); count];
    edges.iter().for_each(|&(from, to, _)| successors[from].push(to));
    let (mut seen, mut finished) = (vec![false; count], Vec::new());
    let mut pending: Vec<(usize, bool)> = (0..count).rev().map(|node| (node, false)).collect();
    while let Some((node, done)) = pending.pop() {
        if done {
            finished.push(node);
        } else if !std::mem::replace(&mut seen[node], true) {
            pending.push((node, true));
            pending.extend(successors[node].iter().rev().map(|&next| (next, false)));
        }
    }
    let (mut layers, mut placed) = (vec![0; count], vec![false; count]);
    for &node in finished.iter().rev() {
        placed[node] = true;
        for &next in successors[node].iter().filter(|&&next| !placed[next]) {
            layers[next] = layers[next].max(layers[node] + 2);
        }
    }
    layers
}

/// Places a layer's items in order, without overlap, as near as can be to where each wishes to be.
fn spread(wishes: &[(usize, f64)], items: &mut [Area]) {
    // Items that would collide move as one group, to the mean of their wishes.
    let (mut groups, mut offsets, mut edge) = (Vec::<(f64, usize)>::new(), Vec::new(), 0.0);
    for &(item, wish) in wishes {
        let offset = edge + items[item].width / 2.0;
        offsets.push(offset);
        edge += items[item].width + GAP.0;
        let (mut sum, mut count) = (wish - offset, 1);
        while let Some((other_sum, other_count)) =
            groups.pop_if(|other| other.0 / other.1 as f64 > sum / count as f64)
        {
            (sum, count) = (sum + other_sum, count + other_count);
        }
        groups.push((sum, count));
    }
    let shifts =
        groups.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count));
    for ((&(item, _), offset), shift) in wishes.iter().zip(offsets).zip(shifts) {
        items[item].x = offset + shift;
    }
}

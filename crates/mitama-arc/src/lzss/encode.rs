//! An optimal parse: a shortest path in which a literal costs 9 bits and any copy costs 17.

use super::matcher::{Match, Matcher};
use super::{MIN_MATCH, RING, RING_START};

const LITERAL_BITS: u64 = 9;
const COPY_BITS: u64 = 17;

/// A literal, or a copy's distance and length, packed so that one per input byte is affordable.
#[derive(Clone, Copy, PartialEq)]
struct Item(u16);

impl Item {
    const LITERAL: Self = Self(0);

    fn copy(distance: usize, length: usize) -> Self {
        Self((distance << 4 | (length - MIN_MATCH)) as u16)
    }

    fn distance(self) -> usize {
        usize::from(self.0 >> 4)
    }

    fn length(self) -> usize {
        if self == Self::LITERAL { 1 } else { usize::from(self.0 & 15) + MIN_MATCH }
    }
}

/// Compresses `input` to the fewest bytes that hold it with distances of at most 4078.
pub fn encode(input: &[u8]) -> Vec<u8> {
    let mut items = last_items(input);
    let path = shortest_path(&mut items);
    let mut output = Vec::with_capacity(path.len() * 17 / 8 + 1);
    let mut position = 0;
    for group in path.chunks(8) {
        let flags = output.len();
        output.push(0);
        for (bit, &item) in group.iter().enumerate() {
            if item == Item::LITERAL {
                output[flags] |= 1 << bit;
                output.push(input[position]);
            } else {
                let from = (position + RING_START - item.distance()) % RING;
                output.extend([from as u8, (from >> 4 & 0xF0 | (item.length() - MIN_MATCH)) as u8]);
            }
            position += item.length();
        }
    }
    output
}

/// For each prefix of the input, the last item of its cheapest encoding.
fn last_items(input: &[u8]) -> Vec<Item> {
    const KEPT: usize = 32;
    let mut matcher = Matcher::new(input);
    let mut costs = [0; KEPT];
    let cheapest = |end: usize| {
        let Match { distance, length } = matcher.next_byte();
        let (mut cost, mut item) = (costs[(end - 1) % KEPT] + LITERAL_BITS, Item::LITERAL);
        // A longer prefix costs no less, except that two literals cost one bit more than a copy
        // of three. So of all the lengths of this match, only the two longest can win.
        let longest = length.min(end);
        for length in [longest, longest.saturating_sub(1)] {
            let with_copy = costs[(end - length) % KEPT] + COPY_BITS;
            if length >= MIN_MATCH && with_copy < cost {
                (cost, item) = (with_copy, Item::copy(distance, length));
            }
        }
        costs[end % KEPT] = cost;
        item
    };
    (1..input.len() + 1).map(cheapest).collect()
}

/// Follows the items back from the end, gathering those on the path at the slice's tail.
fn shortest_path(items: &mut [Item]) -> &[Item] {
    let (mut end, mut first) = (items.len(), items.len());
    while end > 0 {
        first -= 1;
        items[first] = items[end - 1];
        end -= items[first].length();
    }
    &items[first..]
}

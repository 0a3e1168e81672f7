//! Strongly connected components, without recursion.

/// The components of the graph on `0..count`, each before those that it leads to.
pub(crate) fn components<I: Iterator<Item = usize>>(
    count: usize,
    successors: impl Fn(usize) -> I,
) -> Vec<Vec<usize>> {
    const UNSEEN: usize = 0;
    const DONE: usize = usize::MAX;
    // Tarjan's algorithm, with a node's place on the stack for its number.
    let (mut low, mut stack, mut found) = (vec![UNSEEN; count], Vec::new(), Vec::new());
    let mut path: Vec<(usize, usize, I)> = Vec::new();
    for root in (0..count).rev() {
        let mut next = Some(root);
        loop {
            match (next, path.last()) {
                (Some(node), _) if low[node] == UNSEEN => {
                    stack.push(node);
                    low[node] = stack.len();
                    path.push((node, stack.len(), successors(node)));
                }
                (Some(node), Some(&(parent, ..))) => low[parent] = low[parent].min(low[node]),
                _ => {}
            }
            let Some((node, number, rest)) = path.last_mut() else { break };
            next = rest.next();
            if next.is_none() {
                next = Some(*node);
                if low[*node] == *number {
                    let mut component = stack.split_off(*number - 1);
                    component.iter().for_each(|&member| low[member] = DONE);
                    component.sort_unstable();
                    found.push(component);
                }
                path.pop();
            }
        }
    }
    found.reverse();
    found
}

/// For each node, the index of its component.
pub(crate) fn membership(components: &[Vec<usize>]) -> Vec<usize> {
    let mut membership = vec![0; components.iter().map(Vec::len).sum()];
    for (index, component) in components.iter().enumerate() {
        component.iter().for_each(|&node| membership[node] = index);
    }
    membership
}

#[test]
fn components_come_in_topological_order() {
    let edges: [&[usize]; 5] = [&[3], &[4], &[1], &[2, 0], &[2]];
    assert_eq!(components(5, |node| edges[node].iter().copied()), [vec![0, 3], vec![1, 2, 4]]);
}

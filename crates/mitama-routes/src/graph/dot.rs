use super::{Edge, Graph};
use std::fmt::Write;

pub(super) fn describe(graph: &Graph) -> String {
    let quote = |lines: &[String]| {
        let escaped: Vec<String> = lines
            .iter()
            .map(|line| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
            .collect();
        format!("\"{}\"", escaped.join("\\n"))
    };
    let mut dot = format!(
        "digraph {} {{\n  node [shape=box, style=filled];\n",
        quote(std::slice::from_ref(&graph.title))
    );
    for (index, node) in graph.nodes.iter().enumerate() {
        let mut lines = [
            vec![node.name.clone(), node.caption.clone()],
            node.details.clone(),
            vec![node.remark.clone()],
        ]
        .concat();
        lines.retain(|line| !line.is_empty());
        _ = writeln!(
            dot,
            "  n{index} [label={}, fillcolor=\"{}\"];",
            quote(&lines),
            node.look.legend().0
        );
    }
    for Edge { from, to, labels, dead } in &graph.edges {
        _ = writeln!(
            dot,
            "  n{from} -> n{to} [label={}{}];",
            quote(labels),
            if *dead { ", style=dashed, color=gray" } else { "" }
        );
    }
    dot + "}\n"
}

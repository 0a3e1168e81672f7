use super::layout::{Area, GAP, Layout, Path, lay_out};
use super::{Edge, Graph, Look, Node, TooTangled};
use crate::components::{components, membership};
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

/// The width of one column of text, and the height of a line.
const CELL: f64 = 7.3;
const LINE: f64 = 16.0;
const PADDING: f64 = 6.0;
const STUB: f64 = 8.0;
const MARGIN: f64 = 24.0;
const LABEL_CELLS: usize = 40;

const STYLE: &str = "text{font:12px Consolas,'MS Gothic','Noto Sans Mono CJK JP',monospace;fill:#1c2330;white-space:pre}\
    .name{font-weight:bold}.remark{fill:#a8321e}.detail{fill:#4a5568}.label{fill:#1d4f91}\
    .row{stroke:#c3c9d4}.box{fill:none;stroke:#3c4658;stroke-width:1.2}\
    .edge{fill:none;stroke:#3c4658;stroke-width:1.2}.back{stroke:#2f7fc1}.dead{stroke:#a5abb5;stroke-dasharray:4 3}";

/// Nodes that simply follow one another, drawn as the rows of one box.
type Stack<'g> = Vec<&'g Node>;

pub(super) fn draw(graph: &Graph) -> Result<String, TooTangled> {
    let (stacks, edges) = stacked(graph);
    let mut neighbours = vec![Vec::new(); stacks.len()];
    for edge in &edges {
        neighbours[edge.from].push(edge.to);
        neighbours[edge.to].push(edge.from);
    }
    let mut islands = components(stacks.len(), |stack| neighbours[stack].iter().copied());
    islands.sort_by_key(|island| (island.len() == 1, island[0]));
    let island_of = membership(&islands);
    let mut island_edges = vec![Vec::new(); islands.len()];
    edges.iter().for_each(|edge| island_edges[island_of[edge.from]].push(edge));

    let mut pictures = Vec::new();
    for (island, edges) in islands.iter().zip(island_edges) {
        let stacks: Vec<&Stack<'_>> = island.iter().map(|&stack| &stacks[stack]).collect();
        let local = |stack| island.partition_point(|&other| other < stack);
        let edges: Vec<Edge> = edges
            .into_iter()
            .map(|edge| Edge {
                from: local(edge.from),
                to: local(edge.to),
                labels: wrapped(&edge.labels),
                dead: edge.dead,
            })
            .collect();
        pictures.push(draw_island(&stacks, &edges)?);
    }

    // Connected parts stand side by side, and lone boxes fill rows below them.
    let connected = islands.iter().take_while(|island| island.len() > 1).count();
    let row_width = pictures[..connected]
        .iter()
        .take(3)
        .map(|picture| picture.1 + 2.0 * MARGIN)
        .sum::<f64>()
        .max(900.0);
    let (mut body, mut width) = legend(graph);
    let (mut x, mut y, mut bottom) = (MARGIN, 2.0 * MARGIN + LINE, 0.0_f64);
    for (index, (picture, picture_width, height)) in pictures.iter().enumerate() {
        let gap = if index < connected { 2.0 * MARGIN } else { MARGIN / 2.0 };
        if x > MARGIN && (x + picture_width > row_width + MARGIN || index == connected) {
            (x, y) = (MARGIN, bottom + if index <= connected { 2.0 * MARGIN } else { gap });
        }
        _ = writeln!(body, "<g transform=\"translate({x:.0} {y:.0})\">\n{picture}</g>");
        (width, bottom) = (width.max(x + picture_width + MARGIN), bottom.max(y + height));
        x += picture_width + gap;
    }
    let (height, title) = (bottom + MARGIN, escape(&graph.title));
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\">\n\
         <title>{title}</title>\n<style>{STYLE}</style>\n\
         <marker id=\"tip\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"7\" markerHeight=\"7\" orient=\"auto-start-reverse\">\
         <path d=\"M0 0L8 4L0 8z\" fill=\"#3c4658\"/></marker>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#f7f8fa\"/>\n{body}</svg>\n"
    ))
}

/// Merges each edge that is the only way out of one node and the only way into the next.
fn stacked(graph: &Graph) -> (Vec<Stack<'_>>, Vec<Edge>) {
    let count = graph.nodes.len();
    let (mut ways_out, mut ways_in) = (vec![0; count], vec![0; count]);
    for edge in &graph.edges {
        ways_out[edge.from] += 1;
        ways_in[edge.to] += 1;
    }
    let (mut next, mut follows) = (vec![None; count], vec![false; count]);
    for edge in graph
        .edges
        .iter()
        .filter(|edge| edge.labels.is_empty() && ways_out[edge.from] == 1 && ways_in[edge.to] == 1)
    {
        (next[edge.from], follows[edge.to]) = (Some(edge.to), true);
    }

    let (mut stacks, mut places) = (Vec::new(), vec![None; count]);
    let mut heads: Vec<usize> = (0..count).collect();
    // Starts come first, so that they end up on top. Last come rings, which have no head.
    heads.sort_by_key(|&node| (follows[node], graph.nodes[node].look != Look::Start));
    for head in heads {
        let (mut stack, mut node) = (Vec::new(), Some(head));
        while let Some(row) = node.filter(|&row| places[row].is_none()) {
            places[row] = Some((stacks.len(), stack.len()));
            stack.push(&graph.nodes[row]);
            node = next[row];
        }
        stacks.extend((!stack.is_empty()).then_some(stack));
    }
    let between_stacks = |edge: &Edge| match (places[edge.from]?, places[edge.to]?) {
        ((from, _), (to, 0)) => Some(Edge { from, to, ..edge.clone() }),
        _ => None,
    };
    (stacks, graph.edges.iter().filter_map(between_stacks).collect())
}

/// The picture of one connected part, and its size.
fn draw_island(stacks: &[&Stack<'_>], edges: &[Edge]) -> Result<(String, f64, f64), TooTangled> {
    let (loops, edges): (Vec<&Edge>, Vec<&Edge>) =
        edges.iter().partition(|edge| edge.from == edge.to);
    let mut footers = vec![Vec::new(); stacks.len()];
    for edge in loops {
        footers[edge.from].push("↻ back to the top".to_owned());
        footers[edge.from].extend(edge.labels.iter().map(|label| format!("  {label}")));
    }
    let size = |(stack, footer): (&&Stack<'_>, &Vec<String>)| {
        let lines: Vec<String> = stack
            .iter()
            .flat_map(|node| [first_line(node)].into_iter().chain(node.details.clone()))
            .chain(footer.clone())
            .collect();
        let (width, height) = text_size(&lines);
        (width + 2.0 * PADDING, height + PADDING * stack.len() as f64)
    };
    let sizes: Vec<_> = stacks.iter().zip(&footers).map(size).collect();
    let links: Vec<_> =
        edges.iter().map(|edge| (edge.from, edge.to, text_size(&edge.labels))).collect();
    let Layout { boxes, paths, width, height } = lay_out(&sizes, &links)?;

    let mut out = String::new();
    edges.iter().zip(&paths).for_each(|(edge, path)| draw_edge(&mut out, edge, path, &boxes));
    for ((stack, footer), &area) in stacks.iter().zip(&footers).zip(&boxes) {
        draw_stack(&mut out, stack, footer, area);
    }
    Ok((out, width, height))
}

fn draw_edge(out: &mut String, edge: &Edge, Path { bends, upwards }: &Path, boxes: &[Area]) {
    let (upper, lower) = if *upwards {
        (boxes[edge.to], boxes[edge.from])
    } else {
        (boxes[edge.from], boxes[edge.to])
    };
    // An end leans towards where the edge goes, so that several do not meet in one point.
    let port = |area: Area, towards: f64| {
        area.x + (area.width / 2.0 - PADDING) * ((towards - area.x) / area.width).tanh()
    };
    let (label, last) = (bends[0], bends[bends.len() - 1]);
    let (mut x, mut y) = (port(upper, label.x), upper.y + upper.height);
    // A straight stub at each end gives the arrowhead its direction.
    let mut path = format!("M{x:.0} {y:.0}v{STUB}");
    y += STUB;
    for bend in bends.iter().chain([&Area {
        x: port(lower, last.x),
        y: lower.y - STUB,
        height: STUB,
        ..lower
    }]) {
        // Below a short box, the edge first drops clear of its taller neighbours.
        let start = y.max(bend.y - GAP.1);
        let middle = f64::midpoint(start, bend.y);
        _ = write!(
            path,
            "V{start:.0}C{x:.0} {middle:.0} {0:.0} {middle:.0} {0:.0} {1:.0}V{2:.0}",
            bend.x,
            bend.y,
            bend.y + bend.height
        );
        (x, y) = (bend.x, bend.y + bend.height);
    }
    let class = if edge.dead {
        " dead"
    } else if *upwards {
        " back"
    } else {
        ""
    };
    _ = writeln!(
        out,
        "<path class=\"edge{class}\" d=\"{path}\" marker-{}=\"url(#tip)\"/>",
        if *upwards { "start" } else { "end" }
    );

    let (width, height) = text_size(&edge.labels);
    let top = label.y + (label.height - height) / 2.0;
    if !edge.labels.is_empty() {
        rectangle(out, "fill=\"#f7f8fa\"", Area { x: label.x, y: top, width, height });
    }
    for (line, text) in edge.labels.iter().enumerate() {
        write_line(
            out,
            label.x - text.width_cjk() as f64 * CELL / 2.0,
            top + line as f64 * LINE,
            &[("label", text)],
        );
    }
}

fn draw_stack(out: &mut String, stack: &Stack<'_>, footer: &[String], area: Area) {
    let (left, mut y) = (area.x - area.width / 2.0 + PADDING, area.y);
    for (row, node) in stack.iter().enumerate() {
        let details: Vec<&String> =
            node.details.iter().chain(footer.iter().filter(|_| row + 1 == stack.len())).collect();
        let height = (1 + details.len()) as f64 * LINE + PADDING;
        rectangle(
            out,
            &format!("class=\"row\" fill=\"{}\"", node.look.legend().0),
            Area { y, height, ..area },
        );
        write_line(
            out,
            left,
            y + PADDING / 2.0,
            &[("name", &node.name), ("caption", &node.caption), ("remark", &node.remark)],
        );
        for (line, text) in details.into_iter().enumerate() {
            write_line(
                out,
                left,
                y + PADDING / 2.0 + (line + 1) as f64 * LINE,
                &[("detail", text)],
            );
        }
        y += height;
    }
    rectangle(out, "class=\"box\"", area);
}

/// The colours that are in use, and how wide their key is.
fn legend(graph: &Graph) -> (String, f64) {
    let (mut out, mut x) = (String::new(), MARGIN);
    for (colour, meaning) in Look::ALL
        .into_iter()
        .filter(|&look| graph.nodes.iter().any(|node| node.look == look))
        .map(Look::legend)
    {
        rectangle(
            &mut out,
            &format!("class=\"row\" fill=\"{colour}\""),
            Area { x: x + LINE / 2.0, y: MARGIN, width: LINE, height: LINE },
        );
        write_line(&mut out, x + LINE + PADDING, MARGIN, &[("detail", meaning)]);
        x += LINE + meaning.len() as f64 * CELL + MARGIN;
    }
    (out, x)
}

fn rectangle(out: &mut String, attributes: &str, Area { x, y, width, height }: Area) {
    _ = writeln!(
        out,
        "<rect {attributes} x=\"{:.0}\" y=\"{y:.0}\" width=\"{width:.0}\" height=\"{height:.0}\"/>",
        x - width / 2.0
    );
}

fn write_line(out: &mut String, left: f64, top: f64, pieces: &[(&str, &str)]) {
    let pieces = pieces.iter().filter(|(_, text)| !text.is_empty());
    let spans: Vec<String> = pieces
        .map(|(class, text)| format!("<tspan class=\"{class}\">{}</tspan>", escape(text)))
        .collect();
    _ = writeln!(out, "<text x=\"{left:.0}\" y=\"{:.0}\">{}</text>", top + 12.0, spans.join("  "));
}

fn first_line(node: &Node) -> String {
    [&node.name, &node.caption, &node.remark]
        .map(String::as_str)
        .into_iter()
        .filter(|text| !text.is_empty())
        .collect::<Vec<_>>()
        .join("  ")
}

fn text_size(lines: &[String]) -> (f64, f64) {
    (
        lines.iter().map(|line| line.width_cjk()).max().unwrap_or(0) as f64 * CELL,
        lines.len() as f64 * LINE,
    )
}

/// Breaks long conditions after their `&&`.
fn wrapped(labels: &[String]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for (index, piece) in labels.iter().flat_map(|label| label.split_inclusive("&& ").enumerate()) {
        match lines.last_mut() {
            Some(line) if index > 0 && line.width_cjk() + piece.width_cjk() <= LABEL_CELLS => {
                line.push_str(piece)
            }
            _ => lines.push(piece.into()),
        }
    }
    lines
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

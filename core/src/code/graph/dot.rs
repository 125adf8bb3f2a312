//! A graph in Graphviz's language.

use super::{Edge, EdgeKind};
use crate::base::prelude::*;
use crate::base::words::{counted, inert};
use crate::code::{FunctionId, Listing, View};

/// A longer block shows only its start and its end. Graphviz fails on a label of more than 16 kB.
const SHOWN_AT_EACH_END: usize = 20;
const LINE_CHARACTERS: usize = 120;

fn quoted(text: &str) -> String {
    let text: String = inert(text.replace('\t', " ").trim()).chars().take(LINE_CHARACTERS).collect();
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

impl Listing {
    pub fn dot(&self, function: FunctionId, title: &str) -> String {
        let (graph, view, title) = (self.graph(function), View { is_aligned: true, ..View::default() }, quoted(title));
        let mut dot = format!("digraph \"{title}\" {{\n  label=\"{title}\" labelloc=t\n");
        dot += "  node [shape=box fontname=monospace fontsize=10]\n";
        let line = |line| {
            let whole: String = self.segments(&view, line, LINE_CHARACTERS).into_iter().map(|one| one.text).collect();
            quoted(&whole.split("//").next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" "))
        };
        for (number, block) in graph.blocks.iter().enumerate() {
            let left_out = block.lines.len().saturating_sub(2 * SHOWN_AT_EACH_END);
            let (head, tail) = (block.lines.clone().take(SHOWN_AT_EACH_END), SHOWN_AT_EACH_END + left_out);
            let gap = (left_out > 0).then(|| format!("… {}", counted(left_out as u64, "line")));
            let lines = head.map(line).chain(gap).chain(block.lines.clone().skip(tail).map(line));
            let label: String = lines.filter(|line| !line.is_empty()).map(|line| line + "\\l").collect();
            let (depth, style) = match block.loop_depth {
                0 => (String::new(), ""),
                depth => (format!(", loop depth {depth}"), " style=filled fillcolor=oldlace"),
            };
            dot += &format!("  b{number} [label=\"block {number}{depth}\\l{label}\"{style}]\n");
        }
        for Edge { from, to, kind } in graph.edges {
            let style = match kind {
                EdgeKind::Onward => " [color=gray50]",
                EdgeKind::Jump => "",
                EdgeKind::Loop => " [color=darkorange penwidth=2]",
            };
            dot += &format!("  b{from} -> b{to}{style}\n");
        }
        dot + "}\n"
    }
}

//! A drawing in Graphviz's and Mermaid's languages, for other programs to lay out.

use std::collections::BTreeMap;

use super::Drawing;

impl Drawing {
    pub fn dot(&self) -> String {
        let mut out = "digraph dependencies {\n".to_owned();
        out += "  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];\n";
        for node in &self.nodes {
            let lines = node.lines().into_iter().chain(node.captions());
            // Graphviz reads entities in labels, though not in names.
            let lines: Vec<_> = lines.map(|line| dot_text(&line.replace('&', "&amp;"))).collect();
            let colours = node.colours();
            out += &format!(
                "  \"{}\" [label=\"{}\", color=\"{}\", fillcolor=\"{}\"{}{}];\n",
                dot_text(&node.name),
                lines.join("\\n"),
                colours.ink,
                colours.fill,
                if node.marked.is_some() { ", style=\"filled,dashed\"" } else { "" },
                if node.focus { ", penwidth=2.5" } else { "" }
            );
        }
        for edge in &self.edges {
            let [from, to] = [edge.from, edge.to].map(|at| dot_text(&self.nodes[at].name));
            let style = if edge.uncited { " [style=dashed]" } else { "" };
            out += &format!("  \"{from}\" -> \"{to}\"{style};\n");
        }
        out + "}\n"
    }

    pub fn mermaid(&self) -> String {
        let mut out = "flowchart TB\n".to_owned();
        let mut tones = BTreeMap::new();
        for (at, node) in self.nodes.iter().enumerate() {
            let lines = [node.title.clone()].into_iter().chain(node.captions());
            let text = Vec::from_iter(lines.map(|line| mermaid_text(&line))).join("<br>");
            let tone = node.marked.map_or(node.look.tone(), |marked| marked.name());
            let (open, close) = if node.marked.is_some() { ('[', ']') } else { ('(', ')') };
            out += &format!("  n{at}{open}\"{text}\"{close}:::{tone}\n");
            if node.focus {
                out += &format!("  style n{at} stroke-width:3px\n");
            }
            tones.insert(tone, (node.colours(), node.marked.is_some()));
        }
        for edge in &self.edges {
            let arrow = if edge.uncited { "-.->" } else { "-->" };
            out += &format!("  n{} {arrow} n{}\n", edge.from, edge.to);
        }
        for (tone, (colours, is_marked)) in tones {
            let (fill, ink) = (colours.fill, colours.ink);
            let dashes = if is_marked { ",stroke-dasharray:5 3" } else { "" };
            out += &format!("  classDef {tone} fill:{fill},stroke:{ink},color:#1c1e22{dashes}\n");
        }
        out
    }
}

fn dot_text(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
}

/// Mermaid reads HTML, Markdown, TeX and icons in a label, so punctuation goes by its number.
fn mermaid_text(text: &str) -> String {
    let spell = |c: char| match c {
        _ if c.is_control() => " ".to_owned(),
        _ if c.is_ascii_punctuation() && !",'()/=".contains(c) => format!("#{};", u32::from(c)),
        _ => c.to_string(),
    };
    text.chars().map(spell).collect()
}

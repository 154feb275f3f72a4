//! What one pass over a blueprint finds, and the library's items that follow from it.

use std::collections::{BTreeSet, HashMap, HashSet};

use proofgraph_model::{
    Category, Diagnostic, Formula, Item, Page, Section, Span, Spanned, TexMarks,
};

use crate::escape;

#[derive(Default)]
pub struct Contents {
    pub title: Option<String>,
    pub categories: Vec<Category>,
    pub pages: Vec<Page>,
    /// The nodes in reading order. Until `name` has run, each has all its labels as aliases.
    pub nodes: Vec<Item>,
    pub proofs: Vec<Proof>,
    pub formulas: Vec<(Place, Formula)>,
    pub labels: HashMap<String, Spanned<Target>>,
    /// The keys in `\cite`.
    pub cited: BTreeSet<String>,
    /// The cells of its tables, with those that short rows leave out.
    pub cells: usize,
    /// The keys of the works that the bibliography lists.
    pub listed: HashSet<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Where some text is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Page(usize),
    Node(usize),
}

/// What a label names.
#[derive(Clone)]
pub struct Target {
    pub place: Place,
    /// What a reference calls it, such as `Lemma` or `Equation`.
    pub noun: String,
    pub number: String,
    /// Whether the label names the node itself, and not an equation or a list item in it.
    pub is_node: bool,
}

/// The blueprint commands in one statement or proof.
#[derive(Default)]
pub struct Annotations {
    pub marks: TexMarks,
    pub lean: Vec<Spanned<String>>,
    pub uses: Vec<Spanned<String>>,
    pub discussions: Vec<String>,
}

pub struct Proof {
    pub node: usize,
    pub section: Section,
    pub annotations: Annotations,
}

impl Annotations {
    /// Adds all but the marks, which are kept apart for statement and proof.
    pub fn add_to(self, item: &mut Item) -> TexMarks {
        let recorded = item.recorded.blueprint.get_or_insert_default();
        recorded.lean.extend(self.lean.iter().map(|name| name.value.clone()));
        recorded.discussions.extend(self.discussions);
        item.lean_names.extend(self.lean);
        item.deps.extend(self.uses);
        self.marks
    }
}

impl Contents {
    /// The node that a label names, or that it stands in.
    pub fn node_of(&self, label: &str) -> Option<usize> {
        match self.labels.get(label)?.value.place {
            Place::Node(node) => Some(node),
            Place::Page(_) => None,
        }
    }

    /// Whether a reference would link to the same place in both.
    pub fn places_agree(&self, other: &Contents) -> bool {
        self.labels.iter().all(|(label, target)| {
            let theirs = other.labels.get(label).and_then(|theirs| other.link(theirs.value.place));
            theirs == self.link(target.value.place)
        })
    }

    /// The name by which Markdown links to a place.
    pub fn link(&self, place: Place) -> Option<&str> {
        match place {
            Place::Page(page) => Some(&self.pages.get(page)?.id),
            Place::Node(node) => {
                let node = self.nodes.get(node)?;
                let mut names =
                    std::iter::once(&node.id).chain(node.aliases.iter().map(|a| &a.value));
                names.find(|name| is_linkable(name)).map(String::as_str)
            }
        }
    }

    /// Gives every node and page its id. A node's is its first label or, without one, its first
    /// Lean name, which is less likely to change than its number.
    pub fn name(&mut self) {
        let labels = self.labels.iter().filter(|(_, target)| target.value.is_node);
        let mut names = escape::UniqueNames::besides(labels.map(|(label, _)| label.clone()));
        for node in &mut self.nodes {
            node.id = match (node.aliases.is_empty(), node.lean_names.first(), &node.number) {
                (false, ..) => node.aliases.remove(0).value,
                (_, Some(name), _) => names.unique(&name.value),
                (_, _, Some(number)) => names.unique(&format!("{}-{number}", node.kind.name())),
                _ => names.unique(node.kind.name()),
            };
            if !is_linkable(&node.id) {
                node.aliases.push(Spanned {
                    value: names.unique(&escape::slug(&node.id)),
                    span: node.span,
                });
            }
            if node.title.is_empty() {
                escape::push_text(&mut node.title, &node.id);
                // Labels that are Lean names differ in their last part.
                let last = node.title.rsplit_once('.').map(|(_, last)| last.to_owned());
                node.short =
                    last.filter(|last| node.id.len() > 28 && last.starts_with(char::is_alphabetic));
            }
        }
        for page in &mut self.pages {
            page.id = names.unique(&page.id);
        }
    }

    /// Joins each proof and formula to its place, and turns each `\uses` label into an id.
    pub fn connect(&mut self) {
        for (place, formula) in std::mem::take(&mut self.formulas) {
            let markup = match place {
                Place::Node(node) => self.nodes.get_mut(node).map(|node| &mut node.markup),
                Place::Page(page) => self.pages.get_mut(page).map(|page| &mut page.markup),
            };
            if let Some(markup) = markup {
                markup.formulas.push(formula);
            }
        }
        for node in 0..self.nodes.len() {
            let used = self.nodes[node].deps.iter().filter_map(|dep| self.node_of(&dep.value));
            self.nodes[node].statement_uses =
                used.map(|used| self.nodes[used].id.clone()).collect();
        }
        for Proof { node, section, annotations } in std::mem::take(&mut self.proofs) {
            let item = &mut self.nodes[node];
            item.sections.push(section);
            let marks = annotations.add_to(item);
            match &mut item.recorded.blueprint.get_or_insert_default().proof {
                Some(earlier) => earlier.marks.extend(marks.marks),
                none => *none = Some(marks),
            }
        }
        for node in 0..self.nodes.len() {
            let mut seen = HashSet::new();
            for mut dep in std::mem::take(&mut self.nodes[node].deps) {
                match (self.labels.get(&dep.value), self.node_of(&dep.value)) {
                    // It stays as written, for the rule that reports unknown ids.
                    (None, _) => {}
                    (Some(target), Some(used)) => {
                        if used == node && !target.value.is_node || !seen.insert(used) {
                            continue;
                        }
                        dep.value.clone_from(&self.nodes[used].id);
                    }
                    (Some(target), None) => {
                        let fault = not_a_node(&dep, target.span).item(&self.nodes[node].id);
                        self.diagnostics.push(fault);
                        continue;
                    }
                }
                self.nodes[node].deps.push(dep);
            }
        }
    }
}

/// Whether the name can stand between `[[` and `]]`.
fn is_linkable(name: &str) -> bool {
    !name.contains(['[', ']', '|', '$', '`', '<', '\\'])
}

fn not_a_node(label: &Spanned<String>, defined: Span) -> Diagnostic {
    let message = format!("`{}` labels no definition or result, so it adds no edge", label.value);
    Diagnostic::warning("uses-not-a-node", message).at(label.span).related(defined, "the label")
}

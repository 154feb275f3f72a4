//! Statements, proofs, and the blueprint commands in them.

use proofgraph_model::{
    Diagnostic, Item, Kind, Role, Section, Span, Spanned, TexMark, TexMarks, Text,
};

use super::contents::{Annotations, Place, Proof, Target};
use super::tex::{self, Cursor, Token};
use super::walk::{Theorem, Walk, shortened};

impl Walk<'_> {
    /// Carries out a command that sets up environments or counters.
    pub fn declaration(&mut self, command: &str, cursor: &mut Cursor) -> bool {
        match command {
            "newtheorem" => {
                let numbered = !cursor.flag('*');
                let name = tex::name(cursor.argument());
                let shared = cursor.optional().map(tex::name);
                let noun = shortened(&self.phrase(cursor.argument()));
                if let Some(parent) = cursor.optional().filter(|_| numbered) {
                    self.counters.number_within(&name, &tex::name(parent));
                }
                let counter =
                    shared.map_or(Some(name.clone()), |shared| self.theorem(&shared).counter);
                self.theorems.insert(name, Theorem { noun, counter: counter.filter(|_| numbered) });
            }
            "declaretheorem" => {
                let before = cursor.optional();
                let name = tex::name(cursor.argument());
                let mut theorem = self.theorem(&name);
                for (key, value) in
                    options(before.or_else(|| cursor.optional()).unwrap_or_default())
                {
                    match key.as_str() {
                        "name" | "title" => theorem.noun = shortened(&value),
                        "sibling" | "numberlike" => theorem.counter = self.theorem(&value).counter,
                        "numberwithin" | "parent" => self.counters.number_within(&name, &value),
                        _ => {}
                    }
                }
                self.theorems.insert(name, theorem);
            }
            "numberwithin" | "counterwithin" | "setcounter" => {
                let [counter, value] = [cursor.argument(), cursor.argument()].map(tex::name);
                match value.parse() {
                    Ok(value) => self.counters.set(&counter, value),
                    Err(_) if command == "setcounter" => {}
                    Err(_) => self.counters.number_within(&counter, &value),
                }
            }
            "blueprint@options" => {
                if let Some((_, list)) = options(cursor.argument()).find(|(key, _)| key == "thms") {
                    self.node_environments = list.split('+').map(|n| n.trim().to_owned()).collect();
                }
            }
            _ => return false,
        }
        true
    }

    /// The declared environment, or what a declaration would most likely say.
    fn theorem(&self, name: &str) -> Theorem {
        self.theorems.get(name).cloned().unwrap_or_else(|| {
            let noun =
                name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1));
            Theorem { noun: noun.collect(), counter: Some(name.to_owned()) }
        })
    }

    /// Carries out one of the blueprint's own commands.
    pub fn annotation(&mut self, command: &str, span: Span, cursor: &mut Cursor) -> bool {
        let mark = TexMark::ALL.into_iter().find(|mark| mark.command() == command);
        if mark.is_none() && !["lean", "uses", "proves", "discussion"].contains(&command) {
            return false;
        }
        let names = if mark.is_some() { Vec::new() } else { tex::names(cursor.argument()) };
        match (&mut self.annotations, command) {
            (_, "proves") | (None, "discussion") => {}
            (Some(annotations), "lean") => annotations.lean.extend(names),
            (Some(annotations), "uses") => annotations.uses.extend(names),
            (Some(annotations), "discussion") => {
                annotations.discussions.extend(names.into_iter().map(|n| n.value))
            }
            (Some(annotations), _) => {
                annotations.marks.marks.extend(mark.map(|value| Spanned { value, span }))
            }
            (None, _) => {
                let message = format!("this \\{command} belongs to no node, so it is not checked");
                self.report(Diagnostic::warning("mark-outside-node", message).at(span).help(
                    "put it in a definition or result, or in a proof that follows one or names \
                     one with \\proves",
                ));
            }
        }
        true
    }

    /// Reads the environment if it is a proof or is like a theorem.
    pub fn theorem_environment(&mut self, name: &str, body: &[Token], mut opening: Span) -> bool {
        let is_node = self.node_environments.iter().any(|node| node == name);
        if !(is_node || name == "proof" || name == "remark" || self.theorems.contains_key(name)) {
            return false;
        }
        let mut cursor = Cursor::new(body);
        let title = cursor.optional();
        let bracket = body[..body.len() - cursor.rest.len()].last().map(|token| token.span);
        if let Some(bracket) = bracket.filter(|bracket| bracket.file == opening.file) {
            opening.end = opening.end.max(bracket.end);
        }
        let written = Environment { title: title.unwrap_or_default(), body: cursor.rest, opening };
        let outer = (self.place, self.anchor.clone());
        if name == "proof" {
            self.proof(&written);
        } else {
            let Theorem { noun, counter } = self.theorem(name);
            let number = counter.map(|counter| self.counters.step(&counter));
            if is_node {
                self.node(name, noun, number, &written);
            } else {
                self.anchor_here(&noun, number.as_deref().unwrap_or_default());
                self.aside(format!("{noun} {}", number.unwrap_or_default()).trim_end(), &written);
                // A proof after a remark is of the result before it. After an example, it is not.
                self.last.take_if(|(_, proved)| *proved || !name.starts_with("rem"));
            }
        }
        (self.place, self.anchor) = outer;
        true
    }

    fn node(
        &mut self,
        environment: &str,
        noun: String,
        number: Option<String>,
        written: &Environment,
    ) {
        let index = self.found.nodes.len();
        let named = [environment, &noun.to_lowercase()].into_iter().find_map(|name| {
            Kind::ALL.iter().find(|row| row.1 == name && row.0 != Kind::Counterexample)
        });
        let kind = named.map_or(Kind::Proposition, |row| row.0);
        let id = self.known.nodes.get(index).map(|node| node.id.clone()).unwrap_or_default();
        self.list(Spanned { value: id, span: written.opening });
        self.place = Place::Node(index);
        let shown = number.clone().unwrap_or_default();
        if self.depth > 0 {
            self.link(self.place, format!("{noun} {shown}").trim_end(), written.opening);
            self.paragraph();
        }
        self.anchor = Target { place: self.place, noun, number: shown, is_node: true };
        self.found.nodes.push(Item { span: written.opening, kind, number, ..Item::default() });
        let heading = if kind.defines() { "Definition" } else { "Statement" };
        let (title, section, annotations) = self.section(written, heading, Role::Statement);
        let item = &mut self.found.nodes[index];
        item.title = shortened(&title);
        item.sections.push(section);
        let statement = annotations.add_to(item);
        item.recorded.blueprint.get_or_insert_default().statement = statement;
        self.last = Some((index, false));
    }

    fn proof(&mut self, written: &Environment) {
        let last = self.last;
        let argument_of = |tokens: &[Token], commands: &[&str]| {
            let at =
                tokens.iter().position(|t| t.command().is_some_and(|c| commands.contains(&c)))?;
            tex::names(Cursor::new(&tokens[at + 1..]).argument()).into_iter().next()
        };
        // A title such as "Proof of \ref{…}" decides only where no statement awaits its proof.
        let awaited = last.is_some_and(|(_, proved)| !proved);
        let titled =
            argument_of(written.title, &["ref", "cref", "Cref", "autoref"]).filter(|_| !awaited);
        let proves = argument_of(written.body, &["proves"]);
        let label = proves.as_ref().or(titled.as_ref());
        let named = label.and_then(|label| self.known.node_of(&label.value));
        if let Some(label) = proves.as_ref().filter(|_| named.is_none()) {
            let message = format!("\\proves names `{}`, which labels no result", label.value);
            let fault = Diagnostic::error("proves-unresolved", message).at(label.span);
            self.report(fault.help("give the result's \\label, and not its Lean name"));
        }
        let node = named.or(last.map(|(node, _)| node));
        let adjacent = node.is_some() && node == last.map(|(node, _)| node);
        match node {
            Some(node) => self.attach(node, adjacent, written),
            None => self.aside("Proof", written),
        }
        self.last = last.map(|(node, proved)| (node, proved || adjacent));
    }

    /// A proof is shown with its statement. A distant one leaves a link where it was written.
    fn attach(&mut self, node: usize, adjacent: bool, written: &Environment) {
        self.place = Place::Node(node);
        let (title, mut section, annotations) = self.section(written, "Proof", Role::Proof);
        if !title.is_empty() {
            section.body.markdown.insert_str(0, &format!("{title}.\n\n"));
        }
        self.found.proofs.push(Proof { node, section, annotations });
        if let Some(item) = self.known.nodes.get(node).filter(|_| !adjacent) {
            let name =
                format!("{} {}", item.kind.name(), item.number.as_deref().unwrap_or_default());
            self.paragraph();
            self.out.markdown.push_str("Here follows the proof of ");
            self.link(Place::Node(node), name.trim_end(), written.opening);
            self.out.markdown.push_str(", which is shown with its statement.\n\n");
        }
    }

    /// The title, the text and the annotations of a statement or a proof.
    fn section(
        &mut self,
        written: &Environment,
        heading: &str,
        role: Role,
    ) -> (String, Section, Annotations) {
        let marks = TexMarks { marks: Vec::new(), opening: written.opening };
        let outer = self.annotations.replace(Annotations { marks, ..Annotations::default() });
        let outer_text = std::mem::take(&mut self.out);
        self.last = None;
        let title = self.phrase(written.title);
        let markdown = self.markdown(written.body);
        let links = std::mem::replace(&mut self.out, outer_text).links;
        let annotations = std::mem::replace(&mut self.annotations, outer).unwrap_or_default();
        let body =
            Text { markdown, links, span: tex::extent(written.body).unwrap_or(written.opening) };
        let heading = Spanned { value: heading.to_owned(), span: written.opening };
        (title, Section { heading, role, body }, annotations)
    }

    /// A remark, an example or a proof that is no node stays in the prose, under a bold name.
    fn aside(&mut self, name: &str, written: &Environment) {
        let (annotations, last) = (self.annotations.take(), self.last.take());
        self.paragraph();
        let title = self.phrase(written.title);
        self.out.markdown.push_str(&match title.as_str() {
            "" => format!("**{name}.** "),
            _ => format!("**{name}** ({title}). "),
        });
        self.write(written.body);
        self.paragraph();
        (self.annotations, self.last) = (annotations, last);
    }
}

/// One environment, as written.
struct Environment<'a> {
    title: &'a [Token],
    body: &'a [Token],
    opening: Span,
}

/// The pairs in a list such as `name=Lemma, sibling=theorem`.
fn options(tokens: &[Token]) -> impl Iterator<Item = (String, String)> {
    tex::names(tokens).into_iter().filter_map(|option| {
        let (key, value) = option.value.split_once('=')?;
        Some((key.trim().to_owned(), value.trim_matches([' ', '{', '}']).to_owned()))
    })
}

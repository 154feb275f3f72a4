//! Each statement as its author wrote it, which is what locks record.
//!
//! This reads tokens in which only the author's macros are expanded, and knows nothing of how they
//! are shown. Every token counts unless it is named here. Stored locks depend on every character of
//! the result, so a new reader has to keep it.

use std::collections::{BTreeMap, HashMap, HashSet};

use proofgraph_model::{FileId, Item, Original, formula_wording};
use regex::regex;

use super::tex::{self, Cursor, Kind, Token, source};
use crate::escape;

/// Commands that say nothing to a reader of the statement, with no argument and with one.
const MARKS: [&str; 5] = ["leanok", "mathlibok", "notready", "nonumber", "notag"];
const NAMES: [&str; 5] = ["label", "lean", "uses", "proves", "discussion"];
/// Commands that are white space.
const LAYOUT: &str =
    "noindent indent smallskip medskip bigskip newline newpage clearpage centering";
const REFERENCES: [&str; 7] = ["ref", "eqref", "cref", "Cref", "autoref", "nameref", "pageref"];
const CITATIONS: [&str; 5] = ["cite", "citep", "citet", "parencite", "textcite"];
/// The most bytes that statements cite, counted once for each statement.
const MAX_CITED_BYTES: usize = 32 << 20;
/// What a `\hypertarget`'s name has in front among the labels. No label begins with a space.
const TARGET: &str = " ";
/// The most tokens between the two references of a range.
const RANGE_WORDS: usize = 30;
/// The sectioning commands, from the highest to the lowest.
const HEADINGS: [&str; 7] =
    ["part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph"];

/// Gives each node its [`Original`]. `written` is the document with only the author's macros
/// expanded. `shown` has all expanded, and serves for a node that is not found in the former.
/// `works` are the keys that the bibliography lists.
pub fn add(
    nodes: &mut [Item],
    works: &HashSet<String>,
    written: &[Token],
    shown: &[Token],
) -> Result<(), String> {
    let names =
        nodes.iter().flat_map(|node| node.aliases.iter().map(|a| &a.value).chain([&node.id]));
    let names: HashSet<_> = names.cloned().collect();
    let results = nodes.iter().filter(|node| node.kind.is_result());
    let results: HashSet<_> = results.map(|node| (node.span.file, node.span.start)).collect();
    let indexes = [written, shown].map(Index::of);
    let mut room = MAX_CITED_BYTES;
    for node in nodes {
        let start = (node.span.file, node.span.start);
        node.original = indexes.iter().find_map(|index| {
            let environments = index.environments.get(&start)?;
            let (links, cited, numbers) = Default::default();
            let writer =
                Writer { index, nodes: &names, results: &results, works, links, cited, numbers };
            Some(Box::new(writer.statement(environments, &mut room)))
        });
        if room == 0 {
            let limit = MAX_CITED_BYTES >> 20;
            return Err(format!("its statements cite more than {limit} MiB of TeX in all"));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Index<'a> {
    /// The environments by where they begin. Those that one macro makes share a place.
    environments: BTreeMap<(FileId, u32), Vec<&'a Token>>,
    /// The holder of each label, and how many rows and list items begin in it before the label.
    labels: HashMap<String, (Holder<'a>, usize)>,
    /// Every environment and division in the order of the document, and the place of each in that.
    order: Vec<Holder<'a>>,
    places: HashMap<*const [Token], usize>,
    /// The formulas that have each `\tag`.
    tags: HashMap<String, Vec<Holder<'a>>>,
}

/// What a label names.
#[derive(Clone, Copy)]
enum Holder<'a> {
    /// The innermost environment or formula that has it.
    Block(&'a Token),
    /// If there is none, all from the heading before it to the next that is as high.
    Division(&'a [Token]),
}

impl<'a> Holder<'a> {
    fn kind(self) -> &'a str {
        match self {
            Self::Block(token) if is_formula(token) => "a formula",
            Self::Block(Token { kind: Kind::Environment(name, _), .. }) => name,
            _ => "a division",
        }
    }

    fn tokens(self) -> &'a [Token] {
        match self {
            Self::Block(token) => std::slice::from_ref(token),
            Self::Division(tokens) => tokens,
        }
    }
}

fn tag_name(written: &str) -> String {
    written.replace([' ', '$', '{', '}', '(', ')'], "")
}

/// The label of the next reference, if the words before it make it the end of a range.
fn range_end(mut cursor: Cursor) -> Option<String> {
    let is_reference = |token: &Token| token.command().is_some_and(|it| REFERENCES.contains(&it));
    let at = cursor.rest.iter().take(RANGE_WORDS).position(is_reference)?;
    let joint = regex!(r"^[\s~),]*(?:-+|–|—|to|through|\\[lc]?dots)[\s~(,]*(?:\p{L}+[\s~(]*)?$");
    joint.is_match(&tex::name(&cursor.rest[..at])).then_some(())?;
    cursor.rest = &cursor.rest[at + 1..];
    cursor.flag('*');
    Some(tex::name(cursor.argument()))
}

fn heading_rank(token: &Token) -> Option<usize> {
    token.command().and_then(|name| HEADINGS.iter().position(|heading| *heading == name))
}

/// The division that begins with the first of these tokens, which is a heading of this rank.
fn division(tokens: &[Token], rank: usize) -> &[Token] {
    let ends = |token: &Token| heading_rank(token).is_some_and(|other| other <= rank);
    &tokens[..tokens[1..].iter().position(ends).map_or(tokens.len(), |length| length + 1)]
}

impl<'a> Index<'a> {
    fn of(tokens: &'a [Token]) -> Self {
        let mut index = Self::default();
        index.read(tokens, Holder::Division(tokens), false, &mut 0);
        index
    }

    fn place(&mut self, holder: Holder<'a>) {
        self.places.insert(holder.tokens(), self.order.len());
        self.order.push(holder);
    }

    fn place_of(&self, holder: Holder) -> Option<usize> {
        self.places.get(&std::ptr::from_ref(holder.tokens())).copied()
    }

    /// What stands between the holders of two labels, and is of the kind of either.
    fn between(&self, labels: [&str; 2]) -> Option<Vec<Holder<'a>>> {
        let [first, last] = labels.map(|label| self.labels.get(label).map(|found| found.0));
        let (first, last) = (first?, last?);
        let inside = self.order.get(self.place_of(first)? + 1..self.place_of(last)?)?;
        let is_alike = |holder: &&Holder| [first.kind(), last.kind()].contains(&holder.kind());
        Some(inside.iter().filter(is_alike).copied().collect())
    }

    /// The formula that `(name)` means in a statement: the last with that tag before it, or else the
    /// first. There is none if the statement has that tag itself.
    fn tagged(
        &self,
        name: &str,
        statement: &Token,
        own: &HashSet<*const Token>,
    ) -> Option<Holder<'a>> {
        let (all, here) = (self.tags.get(name)?, self.place_of(Holder::Block(statement)));
        let before = all.partition_point(|&holder| self.place_of(holder) < here);
        let is_own = all.get(before).is_some_and(|next| own.contains(&next.tokens().as_ptr()));
        (!is_own).then(|| all[before.saturating_sub(1)])
    }

    /// A label in a formula names the whole formula, however deep it stands. `rows` counts the rows
    /// and list items of the holder so far, at any depth.
    fn read(
        &mut self,
        tokens: &'a [Token],
        mut holder: Holder<'a>,
        in_formula: bool,
        rows: &mut usize,
    ) {
        for (at, token) in tokens.iter().enumerate() {
            if let (Holder::Division(_), Some(rank)) = (holder, heading_rank(token)) {
                holder = Holder::Division(division(&tokens[at..], rank));
                self.place(holder);
            } else if matches!(
                token.kind,
                Kind::Environment(..) | Kind::Maths { display: true, .. }
            ) && !in_formula
            {
                self.place(Holder::Block(token));
            }
            let mut inner_rows = 0;
            match &token.kind {
                Kind::Command(name) if matches!(&**name, "\\" | "cr" | "item") => *rows += 1,
                Kind::Command(name) if &**name == "label" => {
                    let mut cursor = Cursor::new(&tokens[at + 1..]);
                    cursor.optional();
                    let before = if matches!(holder, Holder::Block(_)) { *rows } else { 0 };
                    self.labels.entry(tex::name(cursor.argument())).or_insert((holder, before));
                }
                Kind::Command(name) if &**name == "hypertarget" => {
                    let name = tex::name(Cursor::new(&tokens[at + 1..]).argument());
                    self.labels.entry(format!("{TARGET}{name}")).or_insert((holder, 0));
                }
                Kind::Command(name) if &**name == "tag" => {
                    let mut cursor = Cursor::new(&tokens[at + 1..]);
                    cursor.flag('*');
                    self.tags
                        .entry(tag_name(&tex::name(cursor.argument())))
                        .or_default()
                        .push(holder);
                }
                _ if in_formula => self.read(token.children(), holder, true, rows),
                Kind::Environment(name, body) => {
                    if &**name != "proof" {
                        let start = (token.span.file, token.span.start);
                        self.environments.entry(start).or_default().push(token);
                    }
                    let divides =
                        |token: &Token| matches!(token.command(), Some("chapter" | "section"));
                    let inner = match &**name == "document" || body.iter().any(divides) {
                        true => Holder::Division(body),
                        false => Holder::Block(token),
                    };
                    self.read(body, inner, is_formula(token), &mut inner_rows);
                }
                Kind::Maths { body, .. } => {
                    self.read(body, Holder::Block(token), true, &mut inner_rows)
                }
                _ => self.read(token.children(), holder, false, rows),
            }
            *rows += inner_rows;
        }
    }
}

fn is_formula(token: &Token) -> bool {
    let displays = "equation displaymath align flalign eqnarray alignat gather multline";
    match &token.kind {
        Kind::Environment(name, _) => displays.split(' ').any(|d| d == name.trim_end_matches('*')),
        kind => matches!(kind, Kind::Maths { .. }),
    }
}

struct Writer<'a> {
    index: &'a Index<'a>,
    /// The labels that name nodes.
    nodes: &'a HashSet<String>,
    /// Where each node that is a result begins.
    results: &'a HashSet<(FileId, u32)>,
    works: &'a HashSet<String>,
    links: Vec<String>,
    /// All that is cited, each with the label that first led to it.
    cited: Vec<(String, Holder<'a>)>,
    /// The index in `cited` of each holder.
    numbers: HashMap<*const [Token], usize>,
}

impl<'a> Writer<'a> {
    /// Writes a statement and all that it cites, until the bytes left in `room` are used up.
    fn statement(mut self, environments: &[&Token], room: &mut usize) -> Original {
        let mut text = String::new();
        for environment in environments {
            let mut cursor = Cursor::new(environment.children());
            let _title = cursor.optional();
            text += &self.write(cursor.rest);
        }
        let mut cited = Vec::new();
        let (mut done, mut own) = (0, HashSet::new());
        environments.iter().for_each(|environment| note_blocks(environment.children(), &mut own));
        for found in regex!(r"(?:^|[\s$])\(([^()]{1,30})\)").captures_iter(&text.clone()) {
            let name = tag_name(&found[1]);
            if let Some(holder) = self.index.tagged(&name, environments[0], &own) {
                text += &format!(" \\@tagged{{{}}}", self.cite(format!("({name})"), holder));
            }
        }
        while let Some((label, holder)) = self.cited.get(done).filter(|_| *room > 0).cloned() {
            let tokens = match holder {
                Holder::Block(token) => vec![token.clone()],
                Holder::Division(tokens) => self.setting(tokens),
            };
            text += &format!(" \\@cited {}", self.write(&tokens));
            let quoted = source(&tokens);
            *room = room.saturating_sub(quoted.len().max(holder.tokens().len()));
            if !own.contains(&holder.tokens().as_ptr()) {
                cited.push((label, quoted));
            }
            done += 1;
        }
        let wording = escape::one_line(&text);
        Original { wording, links: self.links, cited }
    }

    /// What "as in Section 2" can lean on: all of a division but its titles, results and proofs.
    fn setting(&self, division: &[Token]) -> Vec<Token> {
        let (mut kept, mut cursor) = (Vec::new(), Cursor::new(division));
        while let Some(token) = cursor.take() {
            let is_proof = matches!(&token.kind, Kind::Environment(name, _) if &**name == "proof");
            let is_result = matches!(token.kind, Kind::Environment(..))
                && self.results.contains(&(token.span.file, token.span.start));
            if heading_rank(token).is_some() {
                cursor.flag('*');
                cursor.optional();
                cursor.argument();
            } else if !is_proof && !is_result {
                kept.push(token.clone());
            }
        }
        kept
    }

    /// The tokens as TeX. The names of the commands that this adds start with `@`.
    fn write(&mut self, tokens: &[Token]) -> String {
        let mut out = String::new();
        let mut cursor = Cursor::new(tokens);
        while let Some(token) = cursor.take() {
            match &token.kind {
                Kind::Char('~') | Kind::Space | Kind::Paragraph => out.push(' '),
                // A lone `%` can only come from an address, and must not read as a comment.
                Kind::Char('%') => out += "\\% ",
                Kind::Char(c) => out.push(*c),
                Kind::Command(name) => out += &self.command(name, &mut cursor),
                Kind::Verbatim { text, .. } => {
                    let lines =
                        text.lines().flat_map(|line| line.trim_end().bytes().chain([b'\n']));
                    out += "\\@verbatim ";
                    out.extend(lines.map(|byte| format!("{byte:02x}")).chain([" ".to_owned()]));
                }
                Kind::Group(body) => out += &format!("{{{}}}", self.write(body)),
                Kind::Maths { display: false, body } => {
                    out += &format!("${}$", formula_wording(&self.write(body)));
                }
                Kind::Environment(name, body) if !is_formula(token) => {
                    out += &format!(" \\begin{{{name}}} {} \\end ", self.write(body));
                }
                Kind::Maths { .. } | Kind::Environment(..) => {
                    out += &format!(" ${}$ ", formula_wording(&self.write(token.children())));
                }
                Kind::Open | Kind::Close | Kind::Dollar | Kind::Begin(_) | Kind::End(_) => {}
            }
        }
        out
    }

    fn command(&mut self, name: &str, cursor: &mut Cursor) -> String {
        match name {
            _ if MARKS.contains(&name) => String::new(),
            _ if NAMES.contains(&name) => {
                // Only a group is sure to be the argument that the command hides.
                let mut after = *cursor;
                after.argument();
                let taken = &cursor.rest[..cursor.rest.len() - after.rest.len()];
                if taken.last().is_some_and(|last| matches!(last.kind, Kind::Group(_))) {
                    *cursor = after;
                }
                String::new()
            }
            _ if LAYOUT.split(' ').any(|layout| layout == name) => " ".to_owned(),
            _ if REFERENCES.contains(&name) => {
                cursor.flag('*');
                let argument = cursor.argument();
                let labels = match name {
                    "cref" | "Cref" => tex::names(argument).into_iter().map(|l| l.value).collect(),
                    _ => vec![tex::name(argument)],
                };
                let range = labels.last().cloned().zip(range_end(*cursor));
                let cited: String = labels.into_iter().map(|label| self.reference(label)).collect();
                cited + &range.map_or_else(String::new, |(first, last)| self.range(&first, &last))
            }
            "crefrange" | "Crefrange" => {
                cursor.flag('*');
                let [first, last] = [cursor.argument(), cursor.argument()].map(tex::name);
                let inside = self.range(&first, &last);
                format!("\\@range {}{inside}{}", self.reference(first), self.reference(last))
            }
            "hyperlink" => self.reference(format!("{TARGET}{}", tex::name(cursor.argument()))),
            "hyperref" => {
                cursor.optional().map(|label| self.reference(tex::name(label))).unwrap_or_default()
            }
            // The works are sources. A note, or a key that names no listed work, can say anything.
            _ if CITATIONS.contains(&name) => {
                cursor.flag('*');
                let notes: Vec<_> = std::iter::from_fn(|| cursor.optional()).collect();
                let keys = cursor.argument();
                let is_key =
                    |name: &str| name.chars().all(|c| c.is_alphanumeric() || ":./+-_".contains(c));
                let is_source = |key: &str| is_key(key) && self.works.contains(key);
                let is_text = !tex::names(keys).iter().all(|key| is_source(&key.value));
                let shown = notes.into_iter().chain(is_text.then_some(keys));
                shown.map(|note| format!("[{}]", self.write(note))).collect()
            }
            "item" => " \\item ".to_owned(),
            _ => format!("\\{name} "),
        }
    }

    /// A reference stands for what it leads to, and not for its label or its number.
    fn reference(&mut self, label: String) -> String {
        if self.nodes.contains(&label) {
            self.links.push(label);
            return "\\@node ".to_owned();
        }
        let Some(&(holder, before)) = self.index.labels.get(&label) else {
            return format!("\\@place{{{label}}}");
        };
        format!("\\@cites{{{},{before}}}", self.cite(label, holder))
    }

    /// Cites what stands between the ends of a range.
    fn range(&mut self, first: &str, last: &str) -> String {
        let inside = self.index.between([first, last]).unwrap_or_default().into_iter();
        let name = format!("{first} to {last}");
        inside.map(|holder| format!("\\@between{{{}}}", self.cite(name.clone(), holder))).collect()
    }

    /// The number of a holder among all that the statement cites.
    fn cite(&mut self, name: String, holder: Holder<'a>) -> usize {
        *self.numbers.entry(holder.tokens()).or_insert_with(|| {
            self.cited.push((name.trim().to_owned(), holder));
            self.cited.len() - 1
        })
    }
}

/// Notes where each environment and formula among some tokens is, at any depth.
fn note_blocks(tokens: &[Token], found: &mut HashSet<*const Token>) {
    for token in tokens.iter().filter(|token| !token.children().is_empty()) {
        found.insert(token);
        note_blocks(token.children(), found);
    }
}

//! Putting together what a reviewer is shown of a claim: its context, its own text, and each
//! definition in those that no other entry answers for. Nothing is decided from these texts.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use proofgraph_audit::{BlockRef, ItemTag};
use proofgraph_model::evidence::{Claim, Form};
use proofgraph_model::{Digest, digest};

use super::claims::{Claims, form_of};
use crate::audit::printer::{Answer, Kind, Printer, Shown};

/// The texts of one item.
pub struct Texts<'p, 'a> {
    printer: Option<&'p mut Printer<'a>>,
    /// The blocks that are shown or named with the statement.
    with_statement: BTreeSet<usize>,
    /// The texts of the locals and sites, once they have been asked for.
    proofs: Option<Rc<Answer>>,
}

/// One of the texts of an answer, or one that says why it is missing.
fn pick(answer: &Answer, texts: &[Shown], index: usize) -> Shown {
    texts.get(index).cloned().unwrap_or_else(|| {
        let why = answer.failure.as_deref().unwrap_or("it was not printed");
        Shown { unshowable: Some(why.to_owned()), ..Shown::default() }
    })
}

/// Notes in the claim what is wrong with a text, and gives what stands for it.
fn include(claim: &mut Claim, shown: &Shown, name: Option<&str>) -> String {
    claim.format_1.hid = claim.format_1.hid.take().or(shown.hid.clone());
    let Some(why) = &shown.unshowable else { return shown.text.clone() };
    let why = name.map_or(why.clone(), |name| format!("`{name}`: {why}"));
    claim.format_1.hid.get_or_insert_with(|| format!("no text stands for it ({why})"));
    let notice = format!("(cannot be shown: {why})");
    claim.unshowable.get_or_insert(why);
    notice
}

impl<'p, 'a> Texts<'p, 'a> {
    pub fn new(printer: Option<&'p mut Printer<'a>>) -> Self {
        Self { printer, with_statement: BTreeSet::new(), proofs: None }
    }

    fn print(&mut self, kind: Kind, declarations: &[BlockRef], identity: &Digest) -> Answer {
        let printer = self.printer.as_mut();
        printer.map(|printer| printer.print(kind, declarations, identity)).unwrap_or_default()
    }

    fn one(&mut self, kind: Kind, declaration: BlockRef, identity: &Digest) -> Shown {
        let answer = self.print(kind, &[declaration], identity);
        pick(&answer, &answer.texts, 0)
    }

    fn tag(&mut self, claims: &Claims, tag: &ItemTag) -> Shown {
        let blocks = &claims.graph.blocks;
        let block = tag.direct_uses.uses.first();
        let module = block.map(|block| block.0.clone()).unwrap_or_default();
        let mut identity = blocks.identity_of(&tag.meaning);
        // What a helper of a recursion packs depends on the definitions beside it.
        if tag.declaration.ends_with("._unary") || tag.declaration.ends_with("._mutual") {
            let of = |tag: &&ItemTag| {
                [tag.declaration.clone(), blocks.identity_of(&tag.meaning).to_string()]
            };
            identity = digest(claims.tags.iter().flat_map(of));
        }
        match (tag.is_theorem, block) {
            (true, _) => self.one(Kind::Statement, (module, tag.declaration.clone()), &identity),
            (_, Some(block)) => self.one(Kind::Definition, block.clone(), &identity),
            (_, None) => self.one(Kind::Definition, (module, tag.declaration.clone()), &identity),
        }
    }

    /// Adds the definitions in some texts, and those in them in turn, but for the `seen` ones.
    ///
    /// Another item's is only named if it is `beneath` the claim, for only then does the claim wait
    /// for that item's review. The partner in the equation of a mutual definition is not.
    fn definitions(
        &mut self,
        claims: &Claims,
        mut waiting: VecDeque<BlockRef>,
        beneath: &BTreeSet<usize>,
        seen: &mut BTreeSet<usize>,
        claim: &mut Claim,
    ) {
        let graph = claims.graph;
        let mut elsewhere: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        while let Some(reference) = waiting.pop_front() {
            let Some(node) = graph.blocks.find(&reference) else {
                claim.unshowable.get_or_insert(format!("`{}` in it was not checked", reference.1));
                continue;
            };
            let name = &graph.blocks.nodes[node].block.shown_name;
            if !seen.insert(node) {
                continue;
            } else if graph.is_foreign(claims.item, node) && beneath.contains(&node) {
                elsewhere.entry(&graph.library[graph.tagged[node][0]].id).or_default().push(name);
                continue;
            }
            let shown = self.one(Kind::Definition, reference, &graph.blocks.nodes[node].identity);
            if !shown.is_implied {
                let text = include(claim, &shown, Some(name));
                claim.definitions.push(text);
            }
            waiting.extend(shown.uses);
        }
        claim.definitions.extend(elsewhere.into_iter().map(|(id, mut names)| {
            names.sort();
            format!("{id} defines {}", names.join(", "))
        }));
    }

    pub fn statement(&mut self, claims: &Claims, claim: &mut Claim) {
        claim.is_printed = self.printer.is_some();
        let (mut lines, mut uses, mut seen) = (Vec::new(), VecDeque::new(), BTreeSet::new());
        for tag in &claims.tags {
            let block =
                tag.direct_uses.uses.first().and_then(|used| claims.graph.blocks.find(used));
            // The types of a mutual block are all shown with the first.
            if !tag.is_theorem && block.is_some_and(|node| !seen.insert(node)) {
                continue;
            }
            let shown = self.tag(claims, tag);
            let text = include(claim, &shown, Some(&tag.name));
            // Lean copies the tag of a recursive definition to its packed form, which says no more.
            let is_tagged = |name: &String| {
                let packed =
                    tag.direct_uses.uses.first().map(|used| (used.0.clone(), name.clone()));
                claims.tags.iter().any(|other| other.direct_uses.uses.first() == packed.as_ref())
            };
            if shown.packs.is_empty() || !shown.packs.iter().all(is_tagged) {
                lines.push(text);
            }
            let said = shown.said.filter(|_| block.is_some());
            claim.format_1.definitions.extend(said.map(|said| (tag.name.clone(), said)));
            if tag.is_theorem {
                claim.format_1.patterns.extend(shown.patterns);
            } else if block.is_some() {
                claim.format_1.fields.extend(shown.fields);
            }
            uses.extend(shown.uses);
        }
        claim.shown = lines.join("\n");
        let beneath = claims.beneath(claims.statement_meanings());
        self.definitions(claims, uses, &beneath, &mut seen, claim);
        self.with_statement = seen;
    }

    fn proofs(&mut self, claims: &Claims) -> Rc<Answer> {
        if let Some(answer) = &self.proofs {
            return Rc::clone(answer);
        }
        let (summary, blocks) = (claims.summary, &claims.graph.blocks);
        let module =
            self.printer.as_ref().map(|printer| printer.subject_name()).unwrap_or_default();
        let proofs = summary.blocks.iter().filter_map(|block| {
            Some(((module.to_owned(), block.name.clone()), &block.proof.as_ref()?.route))
        });
        let (declarations, routes): (Vec<_>, Vec<_>) = proofs.unzip();
        let locals = summary
            .locals
            .iter()
            .map(|local| (local.name.clone(), &local.meaning, &local.meaning.locals));
        let sites = summary
            .sites
            .iter()
            .map(|site| (format!("{} {:?}", site.form, site.label), &site.meaning, &site.scope));
        let identity = digest(locals.chain(sites).map(|(word, meaning, scope)| {
            format!("{word} {} {:?} {scope:?}", blocks.identity_of(meaning), meaning.locals)
        }));
        let mut answer = self.print(Kind::Proofs(&routes), &declarations, &identity);
        if (answer.locals.len(), answer.texts.len()) != (summary.locals.len(), summary.sites.len())
        {
            answer = Answer { failure: answer.failure, ..Answer::default() };
        }
        Rc::clone(self.proofs.insert(Rc::new(answer)))
    }

    /// `sites` are the places where one label stands. `is_in_statement` says whether the statement's
    /// entry answers for a block.
    pub fn part(
        &mut self,
        claims: &Claims,
        sites: &[usize],
        is_in_statement: &dyn Fn(usize) -> bool,
        claim: &mut Claim,
    ) {
        claim.is_printed = self.printer.is_some();
        let answer = self.proofs(claims);
        let mut uses = VecDeque::new();
        let mut places = Vec::new();
        for &index in sites {
            let site = &claims.summary.sites[index];
            let own = pick(&answer, &answer.texts, index);
            let mut context = Vec::new();
            for local in claims.context_of(site) {
                let shown = pick(&answer, &answer.locals, local);
                context.retain(|&(earlier, _)| Some(earlier) != shown.supersedes);
                let text = include(claim, &shown, Some(&claims.summary.locals[local].name));
                context.push((local, text));
                claim.format_1.patterns.extend(shown.patterns);
                uses.extend(shown.uses);
            }
            let verb = match form_of(site) {
                Form::Defined => "define: ",
                Form::Assumed => "assume: ",
                Form::Denied => "erratum: ",
                Form::Placeholder | Form::Proved => "",
            };
            let text = include(claim, &own, None);
            claim.as_cited = own.closed.unwrap_or_else(|| text.clone());
            let context: Vec<_> = context.into_iter().map(|it| it.1).chain(own.opens).collect();
            places.push((context, format!("{verb}{text}")));
            claim.format_1.patterns.extend(own.patterns);
            uses.extend(own.uses);
        }
        // What all its places have in scope is shown once, and the rest with each claim.
        let first = &places[0].0;
        let is_shared = |&at: &usize| places.iter().all(|place| place.0.get(at) == first.get(at));
        let shared = (0..first.len()).take_while(is_shared).count();
        claim.context = first[..shared].to_vec();
        let mut lines = Vec::new();
        for (context, text) in &places {
            let own: String = context[shared..].iter().map(|local| format!(" ({local})")).collect();
            let line = (own, text);
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        claim.shown = match &lines[..] {
            [(_, only)] => (*only).clone(),
            _ => Vec::from_iter(lines.iter().map(|(own, text)| format!("case{own}: {text}")))
                .join("\n"),
        };
        let beneath = claims
            .beneath(sites.iter().flat_map(|&at| claims.shown_with(&claims.summary.sites[at])));
        let is_known = |&node: &usize| {
            is_in_statement(node)
                || claims.graph.is_foreign(claims.item, node) && beneath.contains(&node)
        };
        let mut seen = self.with_statement.iter().copied().filter(is_known).collect();
        self.definitions(claims, uses, &beneath, &mut seen, claim);
    }
}

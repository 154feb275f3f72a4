//! The quantifiers of the prose, and their order, beside those of the Lean.

use proofgraph_model::evidence::{Formula, Head, Outline};
use regex::regex;

use super::kind::{Doubt, DoubtKind};
use super::lean::plain_name;
use super::subject::Subject;
use super::tex::letter;

/// A quantifier on a variable. In the prose, the variable may have no name.
#[derive(Clone)]
struct Quantifier {
    is_all: bool,
    name: Option<String>,
}

/// The quantifiers of each sentence that asserts something and denies nothing, in their order.
fn in_prose(text: &str) -> Vec<Vec<Quantifier>> {
    let phrase = regex!(
        r"(?x) (?i: \b (?: (?<all> every | each | any | all | given | let | fix ) | there\ (?:is|are|exists?|lies) | some ) \b )
        (?: (?: \ [a-z-]+ ){0,4}? \ \$ (?<name> \\[A-Za-z]+ | [A-Za-z] ) \s* (?: [$,<>:] | \\(?:in|ge|le|ne|colon) ) )?"
    );
    let unclear = regex!(
        r"(?i)\b(?:no|not|never|if|iff|when|whenever|unless|large|small|enough|suppose|assume)\b|\\exists|\\forall"
    );
    let sentences = regex!(r"[.;] ").split(text).filter(|sentence| !unclear.is_match(sentence));
    let quantifier = |found: regex::Captures| Quantifier {
        is_all: found.name("all").is_some(),
        name: (found.name("name").and_then(|name| letter(name.as_str())))
            .filter(|_| {
                !regex!(r"\b(?:of|with|in|to|than|is|has|by|that|and|satisf\w+)\b").is_match(
                    found[0].trim_start_matches("there is").trim_start_matches("There is"),
                )
            })
            .map(str::to_owned),
    };
    sentences.map(|sentence| phrase.captures_iter(sentence).map(quantifier).collect()).collect()
}

/// Adds the quantifiers on each path into what a formula asserts, after those that are `outside` it.
fn add_paths(formula: &Formula, outside: &[Quantifier], paths: &mut Vec<Vec<Quantifier>>) {
    match (formula.head, &formula.parts[..]) {
        (Head::All | Head::Exists, [_, body]) => {
            let own = Quantifier {
                is_all: formula.head == Head::All,
                name: Some(plain_name(&formula.name)),
            };
            add_paths(body, &[outside, &[own]].concat(), paths);
        }
        (Head::Implies, [_, body]) => add_paths(body, outside, paths),
        (Head::And | Head::Or, parts) => parts.iter().for_each(|it| add_paths(it, outside, paths)),
        _ => paths.push(outside.to_vec()),
    }
}

fn in_lean(outline: &Outline) -> Vec<Vec<Quantifier>> {
    let leading = outline
        .variables
        .iter()
        .map(|it| Quantifier { is_all: true, name: Some(plain_name(&it.name)) });
    let mut paths = Vec::new();
    add_paths(&outline.conclusion, &Vec::from_iter(leading), &mut paths);
    paths
}

fn words(quantifier: &Quantifier) -> &'static str {
    if quantifier.is_all { "all" } else { "some" }
}

/// A variable that the two sides quantify differently, or two that they quantify in another order.
pub fn mismatch(subject: &Subject) -> Option<Doubt> {
    let outline = subject.lean.sole().filter(|_| subject.is_claim() && !subject.defines())?;
    let (sentences, paths) = (in_prose(&subject.prose.text), in_lean(outline));
    let said = sentences.concat();
    // A name that either side binds twice cannot be followed.
    let place = |path: &[Quantifier], it: &Quantifier| {
        let name = it.name.as_ref()?;
        let binders = subject.lean.binders().filter(|binder| plain_name(&binder.name) == *name);
        let is_sole =
            binders.count() == 1 && said.iter().filter(|other| other.name == it.name).count() == 1;
        path.iter().position(|other| other.name == it.name).filter(|_| is_sole)
    };
    let doubt = |message| Some(DoubtKind::Quantifier.because(message));
    for (sentence, path) in sentences.iter().flat_map(|it| paths.iter().map(move |path| (it, path)))
    {
        let placed = Vec::from_iter(sentence.iter().filter_map(|it| Some((it, place(path, it)?))));
        for (at, &(first, outer)) in placed.iter().enumerate() {
            let name = first.name.as_deref().unwrap_or_default();
            // "Some `x`" in a hypothesis is rightly a variable of the whole statement.
            if first.is_all != path[outer].is_all
                && (first.is_all || !subject.lean.mentions(regex!("^Exists")))
            {
                return doubt(format!(
                    "the prose speaks of {} `{name}`, and the Lean of {}",
                    words(first),
                    words(&path[outer])
                ));
            }
            let is_swapped = |it: &&(&Quantifier, usize)| {
                it.0.is_all != first.is_all
                    && it.1 < outer
                    && path[it.1].is_all == it.0.is_all
                    && path[outer].is_all == first.is_all
            };
            if let Some((second, _)) = placed[at + 1..].iter().find(is_swapped) {
                let other = second.name.as_deref().unwrap_or_default();
                return doubt(format!(
                    "the prose takes `{name}` before `{other}`, and the Lean takes `{other}` first"
                ));
            }
        }
    }

    // Without names, only the quantifier that opens the prose can be compared.
    let opens = |pattern| subject.prose.says(pattern) && subject.lean.is_elementary();
    let leads_with_exists = outline.variables.is_empty() && outline.conclusion.head == Head::Exists;
    let uniform =
        regex!(r"(?i)large|small|enough|finitely|eventually|constant|bound|independent|uniform");
    if leads_with_exists
        && opens(regex!(r"(?i)^(?:\w+ )?(?:every|each|any|all)\b"))
        && !subject.prose.says(uniform)
    {
        return doubt("the prose opens with \"for all\", and the Lean with `∃`".to_owned());
    }
    let has_exists_inside = paths
        .iter()
        .any(|path| path.first().is_some_and(|it| it.is_all) && path.iter().any(|it| !it.is_all));
    let lacks_exists = !outline.variables.is_empty()
        && !subject.lean.mentions(regex!(r"^Exists|^Not$|[Ff]inite|Nonempty"));
    let is_universal = said.iter().any(|it| it.is_all)
        && !subject.prose.says(regex!(r"(?i)infinitely|arbitrarily|\b(?:no|not)\b"));
    if opens(regex!(r"(?i)^(?:there (?:is an?|exists?)|some)\b"))
        && (lacks_exists
            || has_exists_inside
                && is_universal
                && outline.hypotheses.is_empty()
                && !outline.conclusion.has(Head::All)
                && said.iter().all(|it| it.name.is_none()))
    {
        return doubt("the prose opens with \"there is\", and the Lean with `∀`".to_owned());
    }
    None
}

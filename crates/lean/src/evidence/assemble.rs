//! Putting together an item's statement, facts and steps: their forms, fingerprints, texts and blockers.

use std::collections::{BTreeMap, BTreeSet};

use proofgraph_audit::Meaning;
use proofgraph_model::evidence::{Blockers, Claim, Form};
use proofgraph_model::{Label, fact_label};

use super::claims::{Claims, form_of};
use super::fingerprint::Fingerprints;
use super::format_1;
use super::shown::Texts;

/// The statement, if anything is tagged, and each label.
pub fn assemble_claims(
    claims: &Claims,
    texts: &mut Texts,
) -> (Option<Claim>, BTreeMap<Label, Claim>) {
    let mut fingerprints = Fingerprints::new(claims);
    let statement = (!claims.tags.is_empty()).then(|| statement(claims, &fingerprints, texts));
    if statement.as_ref().is_some_and(|claim| claim.form != Form::Placeholder) {
        fingerprints.rely_on_statement();
    }
    let mut by_label: BTreeMap<&str, Vec<(usize, Blockers)>> = BTreeMap::new();
    for (site, blockers) in site_blockers(claims).into_iter().enumerate() {
        by_label.entry(&claims.summary.sites[site].label).or_default().push((site, blockers));
    }
    let part =
        |(label, sites): (&str, _)| (label.into(), part(claims, sites, &fingerprints, texts));
    (statement, by_label.into_iter().map(part).collect())
}

/// Fills in what follows from the definitions under a claim.
fn of_form<'a>(
    claims: &Claims<'a>,
    form: Form,
    meanings: impl Iterator<Item = &'a Meaning>,
) -> Claim {
    let within = claims.graph.within(meanings);
    Claim {
        form: if within.placeholder { Form::Placeholder } else { form },
        defined_by: within.defined_by.iter().copied().filter(|&id| id != claims.item).collect(),
        ..Claim::default()
    }
}

fn statement(claims: &Claims, fingerprints: &Fingerprints, texts: &mut Texts) -> Claim {
    let form =
        if claims.tags.iter().any(|tag| tag.is_theorem) { Form::Proved } else { Form::Defined };
    let mut claim = of_form(claims, form, claims.statement_meanings());
    fingerprints.statement(&mut claim);
    claim.format_1 = format_1::statement(claims);
    texts.statement(claims, &mut claim);
    claim.is_trivial = claims.tags.iter().any(|tag| tag.is_trivial);
    for tag in &claims.tags {
        claim.blockers.join(claims.graph.blockers(claims.item, &tag.direct_uses));
    }
    let is_tagged = |name: &String| claims.tags.iter().any(|tag| tag.name == *name);
    let gaps_in = claim.blockers.gaps_in.iter().map(|it| if is_tagged(it) { "" } else { it });
    claim.blockers.gaps_in = gaps_in.map(str::to_owned).collect();
    claim
}

/// The blockers of each site, with the labels that it uses taken in.
fn site_blockers(claims: &Claims) -> Vec<Blockers> {
    let mut by_site: Vec<Blockers> = Vec::new();
    let errata = claims.summary.sites.iter().filter(|site| form_of(site) == Form::Denied);
    let denied: BTreeSet<_> = errata.map(|site| &site.label).collect();
    for site in &claims.summary.sites {
        let mut blockers = claims.graph.blockers(claims.item, &site.direct_uses);
        // What is in scope is part of the claim, so a gap in it counts as well.
        let scope = claims.meanings_of(site).flat_map(|meaning| &meaning.format_1.uses);
        for node in scope.filter_map(|used| claims.graph.blocks.find(used)) {
            blockers.join(claims.graph.blockers_of(claims.item, node));
        }
        for &used in site.direct_uses.sites.iter().chain(&site.direct_uses.choices) {
            let beneath = &by_site[used];
            let label = &claims.summary.sites[used].label;
            if beneath.fault.is_some() || beneath.gap || denied.contains(label) {
                blockers.labels.insert(label.clone());
            }
            blockers.labels.extend(beneath.labels.iter().cloned());
            blockers.rests_on.extend(beneath.rests_on.iter().cloned());
        }
        by_site.push(blockers);
    }
    by_site
}

fn part(
    claims: &Claims,
    mut found: Vec<(usize, Blockers)>,
    fingerprints: &Fingerprints,
    texts: &mut Texts,
) -> Claim {
    // An erratum takes the place of the claim that it denies, so that label is never green.
    let is_erratum = |&(site, _): &(usize, _)| form_of(&claims.summary.sites[site]) == Form::Denied;
    let fault = found.iter().filter_map(|(_, blockers)| blockers.fault.clone()).min();
    if found.iter().any(is_erratum) {
        found.retain(is_erratum);
    }
    let (numbers, by_site): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let sites: Vec<_> = numbers.iter().map(|&site| &claims.summary.sites[site]).collect();
    let meanings = sites.iter().flat_map(|site| claims.shown_with(site));
    let form = sites.iter().map(|site| form_of(site)).min().unwrap_or_default();
    let mut claim = of_form(claims, form, meanings);
    fingerprints.part(&sites, &mut claim);
    claim.format_1 = format_1::part(claims, &sites);
    texts.part(claims, &numbers, &|node| fingerprints.is_in_statement(node), &mut claim);
    claim.blockers.fault = fault;
    by_site.into_iter().for_each(|blockers| claim.blockers.join(blockers));
    for site in &sites {
        claim.opens_scope |= site.form == "suppose-then";
        let is_closed = fact_label(&site.label).is_some() && site.meaning.locals.is_empty();
        let scope = site.scope.iter().map(|&local| &claims.summary.locals[local]);
        let hypotheses = scope.filter(|local| local.is_hypothesis && !is_closed);
        claim.hypotheses.extend(hypotheses.map(|local| local.name.clone()));
        claim.is_trivial |= site.is_trivial;
        claim.is_unreadable |= site.is_unreadable;
        let label = |&used: &usize| claims.summary.sites[used].label.clone();
        claim.uses.extend(site.direct_uses.sites.iter().map(label));
        claim.chosen_in.extend(site.direct_uses.choices.iter().map(label));
        let leans = site.direct_uses.hypothesis || !site.direct_uses.sites.is_empty();
        claim.uses_hypothesis |= leans && matches!(form_of(site), Form::Proved | Form::Denied);
    }
    claim.uses.remove(&sites[0].label);
    claim
}

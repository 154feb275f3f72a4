//! Claims as the releases that wrote lock format 1 saw them, so that such a lock stays in force.

use proofgraph_audit::MarkSite;
use proofgraph_model::digest;
use proofgraph_model::evidence::{Form, Format1};

use super::claims::{Claims, form_of};
use super::fingerprint::hash_set;

pub fn statement(claims: &Claims) -> Format1 {
    let blocks = &claims.graph.blocks;
    let fingerprint = hash_set(claims.statement_meanings().map(|meaning| blocks.format_1(meaning)));
    // Of a block that was tagged, only the tagged types were shown.
    let tagged = claims
        .tags
        .iter()
        .flat_map(|tag| &tag.direct_uses.uses)
        .filter_map(|used| blocks.find(used));
    let mut types = tagged
        .flat_map(|node| &blocks.nodes[node].block.signature)
        .flat_map(|signature| &signature.types);
    let unseen = types.find(|name| claims.tags.iter().all(|tag| tag.declaration != **name));
    let hid = unseen.map(|name| format!("it did not show the constructors of `{name}`"));
    Format1 { fingerprint, hid, ..Format1::default() }
}

pub fn part<'a>(claims: &Claims<'a>, sites: &[&'a MarkSite]) -> Format1 {
    let fingerprint = hash_set(sites.iter().map(|site| {
        let form = match form_of(site) {
            Form::Placeholder => "0",
            Form::Proved => "1",
            Form::Defined => "2",
            Form::Assumed => "3",
            Form::Denied => "4",
        };
        let meanings = claims
            .meanings_of(site)
            .map(|meaning| claims.graph.blocks.format_1(meaning).to_string());
        digest([form.to_owned()].into_iter().chain(meanings))
    }));
    Format1 { fingerprint, ..Format1::default() }
}

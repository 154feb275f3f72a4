//! What the reader of saved pages reports. Its own tests hold the examples.

use crate::rule::Rule;

pub const RULES: &[Rule] = &[
    Rule::warning("outside-citation", "A fact cites a result that is not on the saved page.")
        .why(
            "The page gives only that result's title, so nothing here can check it. \
             `proofgraph import` makes it a prerequisite item.",
        )
        .formats(|format| format.is_excerpt),
    Rule::error("saved-page-damaged", "An item of a saved page lacks its kind, title or text.")
        .why("The page was cut short or edited. Save the whole page again, as text.")
        .formats(|format| format.is_excerpt),
];

//! The Lean file that an item starts with: its prose, and a placeholder for everything in it.

use std::collections::{BTreeSet, HashSet};

use proofgraph_model::{Item, Step, fact_label, hypothesis_name};

use crate::name::{ModuleName, escaped};
use crate::quote;

/// What the quotation above an item's declaration says.
pub fn heading(item: &Item) -> String {
    let claims = item.statement().into_iter().map(|text| text.markdown.as_str());
    let given = item.given.iter().map(|given| format!("Given: {}", given.markdown));
    let warning = item.states_falsehood.then_some("(This is false: state it as `¬ claim`.)");
    let title = format!("{}.", item.title.trim_end_matches('.'));
    let parts = [title.as_str()].into_iter().chain(claims).chain(warning).map(str::to_owned);
    parts.chain(given).collect::<Vec<_>>().join(" ")
}

/// A fact or step of the prose.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub label: &'a str,
    pub prose: &'a str,
    step: Option<&'a Step>,
}

/// The first fact or step with each label.
pub fn parts(item: &Item) -> Vec<Part<'_>> {
    let steps = std::iter::repeat_n(None, item.facts.len()).chain(item.steps.iter().map(Some));
    let mut seen = HashSet::new();
    let distinct = item.parts().zip(steps).filter(|((label, _), _)| seen.insert(&label.value));
    distinct
        .map(|((label, text), step)| Part { label: &label.value, prose: &text.markdown, step })
        .collect()
}

/// The placeholder for a fact or step, citing those of its labels that are `in_scope`.
pub fn placeholder(Part { label, step, .. }: Part, in_scope: impl Fn(&str) -> bool) -> String {
    let mut seen = HashSet::new();
    let cited = step.into_iter().flat_map(Step::cites).filter(|cited| in_scope(cited));
    let cited: Vec<_> = cited.filter(|cited| seen.insert(*cited)).map(hypothesis_name).collect();
    let keyword = if fact_label(label).is_some() { "fact" } else { "step" };
    let from =
        if cited.is_empty() { String::new() } else { format!(" from [{}]", cited.join(", ")) };
    format!("{keyword} \"{label}\"{from} : unstated% := by sorry")
}

pub fn import(module: &ModuleName, is_module: bool) -> String {
    format!("{}import {module}\n", if is_module { "public " } else { "" })
}

/// `item.id` has to be fit for a module's name, and so needs no escaping in a string.
pub fn skeleton(item: &Item, imports: &[ModuleName], is_module: bool) -> String {
    let mut text = String::from(if is_module { "module\n" } else { "" });
    let tactics = ModuleName(vec!["Proofgraph".to_owned()]);
    let mut seen = BTreeSet::new();
    let imports = [&tactics].into_iter().chain(imports).filter(|module| seen.insert(*module));
    text.extend(imports.map(|module| import(module, is_module)));
    text += "\n";
    text += &quote::write(&heading(item), 0);
    let id = &item.id;
    // A name with an underscore is no keyword, and two ids never share one.
    let is_usual = id.contains('-') && !id.contains('_');
    let name = if is_usual { escaped(&id.replace('-', "_")) } else { format!("«item {id}»") };
    let public = if is_module { "public " } else { "" };
    if item.kind.defines() && item.steps.is_empty() && item.facts.is_empty() {
        let exposed = if is_module { ", expose" } else { "" };
        return text
            + &format!("@[item \"{id}\"{exposed}]\n{public}def {name} : Prop := unstated%\n");
    }
    text += &format!("@[item \"{id}\"]\n{public}theorem {name} : unstated% := by\n");
    let mut earlier = HashSet::new();
    for part in parts(item) {
        text += &quote::write(part.prose, 2);
        text += &format!("  {}\n", placeholder(part, |cited| earlier.contains(cited)));
        earlier.insert(part.label);
    }
    if let Some(last) = item.steps.last() {
        text += &format!(
            "  -- Conclude from the last step, as in `exact {}`.\n",
            hypothesis_name(&last.label.value)
        );
    }
    text + "  sorry\n"
}

//! The Lean file that an item starts with: its prose, and a placeholder for everything in it.

use std::collections::BTreeSet;

use proofgraph_model::{Item, fact_label};

use super::name::escaped;
use super::{ModuleName, hypothesis_name, quote};

/// What the quotation above an item's declaration says.
pub fn heading(item: &Item) -> String {
    let claims = item.statement().into_iter().map(|text| text.markdown.as_str());
    let given = item.given.iter().map(|given| format!("Given: {}", given.markdown));
    let warning = item.states_falsehood.then_some("(This is false: state it as `¬ claim`.)");
    let title = format!("{}.", item.title.trim_end_matches('.'));
    let parts = [title.as_str()].into_iter().chain(claims).chain(warning).map(str::to_owned);
    parts.chain(given).collect::<Vec<_>>().join(" ")
}

/// The placeholder for a fact or step, citing those of its labels that are `in_scope`.
pub fn placeholder(item: &Item, label: &str, in_scope: impl Fn(&str) -> bool) -> String {
    let mut cited: Vec<String> = Vec::new();
    for step in item.steps.iter().filter(|step| step.label.value == label).take(1) {
        for name in step.cites().filter(|cited| in_scope(cited)).map(hypothesis_name) {
            if !cited.contains(&name) {
                cited.push(name);
            }
        }
    }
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
    let mut earlier: Vec<&str> = Vec::new();
    for (label, prose) in item.parts() {
        if !earlier.contains(&label.value.as_str()) {
            text += &quote::write(&prose.markdown, 2);
            text += &format!(
                "  {}\n",
                placeholder(item, &label.value, |cited| earlier.contains(&cited))
            );
            earlier.push(&label.value);
        }
    }
    if let Some(last) = item.steps.last() {
        text += &format!(
            "  -- Conclude from the last step, as in `exact {}`.\n",
            hypothesis_name(&last.label.value)
        );
    }
    text + "  sorry\n"
}

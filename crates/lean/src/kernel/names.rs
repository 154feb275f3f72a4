//! Names as they pass between the auditor and the kernel.
//!
//! The auditor's facts hold names as Lean prints them, which does not always determine them. So it
//! also gives their components, each with `s` before a string and `n` before a number.

use proofgraph_olean::{Component, Name};

/// Each printed name in a module's facts, with the components of a name that prints so.
pub type Spellings = Vec<(String, Vec<String>)>;

pub fn encode(name: &Name) -> Vec<String> {
    let encode = |component: &Component| match component {
        Component::Text(text) => format!("s{text}"),
        Component::Number(number) => format!("n{number}"),
    };
    name.0.iter().map(encode).collect()
}

pub fn decode(components: &[String]) -> Option<Name> {
    let decode = |component: &String| match component.split_at_checked(1)? {
        ("s", text) => Some(Component::Text(text.to_owned())),
        ("n", digits) => digits.parse().ok().map(Component::Number),
        _ => None,
    };
    components.iter().map(decode).collect::<Option<_>>().map(Name)
}

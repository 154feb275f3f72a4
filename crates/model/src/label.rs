//! The labels of facts and steps.

/// The letter and number of a fact's label, such as `F1`.
pub fn fact_label(text: &str) -> Option<(char, u32)> {
    let letter = text.chars().next().filter(char::is_ascii_uppercase)?;
    Some((letter, number(&text[1..])?))
}

/// The phase and position of a step's label, such as `2.1`.
pub fn step_label(text: &str) -> Option<(u32, u32)> {
    let (phase, position) = text.split_once('.')?;
    Some((number(phase)?, number(position)?))
}

/// Step `2.1` is the hypothesis `s2_1`, and fact `F1` is the hypothesis `F1`.
pub fn hypothesis_name(label: &str) -> String {
    match label.starts_with(|c: char| c.is_ascii_digit()) {
        true => format!("s{}", label.replace('.', "_")),
        false => label.to_owned(),
    }
}

fn number(text: &str) -> Option<u32> {
    let digits = text.len() <= 6 && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| digits)
}

//! Prose as the rules for doubts read it: its words on one line, and its formulas.

use pulldown_cmark::{Event, Tag, TagEnd};
use regex::{Regex, regex};

use crate::prose::parse;

/// How much of a pairing's prose is read, in bytes. The rest raises no doubt.
const LONGEST: usize = 20_000;

#[derive(Default)]
pub struct Reading {
    /// The words without their markup and links, with formulas and code between dollars.
    pub text: String,
    /// The TeX of each formula.
    pub formulas: Vec<String>,
}

impl Reading {
    pub fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let (mut reading, mut is_in_link) = (Self::default(), false);
        for event in texts.into_iter().flat_map(parse) {
            match event {
                _ if reading.text.len() > LONGEST => break,
                Event::Start(Tag::Link { .. }) => is_in_link = true,
                Event::End(TagEnd::Link) => is_in_link = false,
                _ if is_in_link => {}
                Event::Text(words) => reading.text += &words,
                Event::Code(code) => reading.text += &format!("${}$", code.replace('$', "")),
                Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                    reading.text += &format!("${}$", tex.replace(['$', '\n'], " "));
                    reading.formulas.push(tex.into_string());
                }
                Event::Start(Tag::Emphasis | Tag::Strong) => {}
                Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
                _ => reading.text.push(' '),
            }
        }
        reading.text = regex!(r"\s+").replace_all(reading.text.trim(), " ").into_owned();
        reading
    }

    pub fn says(&self, pattern: &Regex) -> bool {
        pattern.is_match(&self.text)
    }

    /// The words that a pattern finds: those of its first group, if it has one.
    pub fn quote(&self, pattern: &Regex) -> Option<&str> {
        let mut found = pattern.captures_iter(&self.text);
        found.find_map(|it| it.get(usize::from(it.len() > 1))).map(|it| it.as_str())
    }
}

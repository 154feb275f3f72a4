//! Which names in a Lean file stand for a label, and which are the user's own of the same spelling.
//!
//! This follows the tactics' rules as far as layout shows them. A label's hypothesis is in scope
//! from the end of its form to the end of that block, a later form sees it only by citing it, and a
//! binder of the same name hides it.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;

use proofgraph_model::hypothesis_name;
use regex::regex;

use crate::outline::{FormText, Outline};

/// A name without a namespace, as it stands in the code.
pub struct Mention<'a> {
    pub name: &'a str,
    pub range: Range<usize>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A label in a `from […]` or after `under`.
    Cited,
    /// A label's hypothesis in a term or tactic.
    Used,
    /// Something of the user's own.
    Own,
}

struct Token<'a> {
    text: &'a str,
    start: usize,
}

impl Token<'_> {
    fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// How it changes the depth of brackets.
    fn nesting(&self) -> isize {
        let is_among = |brackets: &str| self.text.chars().all(|c| brackets.contains(c));
        isize::from(is_among("([{⟨⦃")) - isize::from(is_among(")]}⟩⦄"))
    }
}

/// Something that gives a name a meaning over a stretch of the file.
struct Binder<'a> {
    name: &'a str,
    /// Where the name is bound.
    at: usize,
    scope: Range<usize>,
}

struct Form {
    name: String,
    range: Range<usize>,
    scope: Range<usize>,
    is_suppose: bool,
    /// Its `under …` and `from […]`.
    clauses: Range<usize>,
}

struct Scopes<'a> {
    outline: &'a Outline<'a>,
    tokens: Vec<Token<'a>>,
    /// How many more tokens, forms and bindings may be looked at.
    work_left: Cell<usize>,
}

/// The work that is allowed for any file, and besides for each of its tokens.
const WORK: (usize, usize) = (5_000_000, 50);

/// The forms that stand where a tactic can, which leaves out a call of the user's own `step`.
/// A label with a space in it may be code after a lost quotation mark, and must not be rewritten.
pub fn forms<'a>(outline: &Outline<'a>) -> Vec<FormText<'a>> {
    let before = regex!(r"(?:^|\b(?:by|all_goals|any_goals|try|focus)|[;·.(|>])\s*$");
    let after = regex!(r#"^"\s*(?::|from\b|under\b)"#);
    let is_tactic = |form: &FormText| {
        let (code, start) = (&outline.code, form.range.start);
        let is_plain = code[start..].starts_with("step") || code[start..].starts_with("fact");
        !form.label.contains(char::is_whitespace)
            && before.is_match(&code[outline.line_start(start)..start])
            && (!is_plain || after.is_match(&code[form.label_range.end..]))
    };
    outline.forms().into_iter().filter(is_tactic).collect()
}

/// What a `suppose … then …` calls its assumption, as `h1_2` for step 1.2.
pub fn assumption_name(label: &str) -> String {
    format!("h{}", label.replace('.', "_"))
}

/// Whether the form is a `suppose … then …`. The `then` of an `if` may be mistaken for that.
pub fn names_its_assumption(outline: &Outline, form: &FormText) -> bool {
    regex!(r"(?s)^suppose\b.*\bthen\b").is_match(&outline.code[form.range.clone()])
}

/// Each place where one of the `wanted` names stands, in order. It gives nothing if scopes overlap
/// so much that following them would take time out of line with the file's length.
pub fn mentions<'a>(
    outline: &'a Outline<'a>,
    wanted: impl Fn(&str) -> bool,
) -> Option<Vec<Mention<'a>>> {
    let token = regex!(r"«[^«»\n]*»|λ|\w[\w'!?₀-₉]*|:=|=>|<;>|//|\.\.|\S");
    let tokens =
        token.find_iter(&outline.code).map(|t| Token { text: t.as_str(), start: t.start() });
    let tokens: Vec<_> = tokens.collect();
    let scopes = Scopes { outline, work_left: Cell::new(WORK.0 + WORK.1 * tokens.len()), tokens };
    let texts = forms(outline);
    let forms: Vec<_> = texts.iter().map(|form| scopes.form(form)).collect();
    // An assumption is a second name of its label, which its own proof sees too.
    let assuming = texts.iter().zip(&forms).filter(|it| names_its_assumption(outline, it.0));
    let assumptions = Vec::from_iter(assuming.map(|(text, form)| Form {
        name: assumption_name(text.label),
        range: form.range.clone(),
        scope: form.range.start..form.scope.end,
        is_suppose: true,
        clauses: 0..0,
    }));
    let (mut labels, mut bindings) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for form in forms.iter().chain(&assumptions) {
        labels.entry(form.name.as_str()).or_default().push(form);
    }
    for index in (0..scopes.tokens.len()).take_while(|_| scopes.spend(1)) {
        for binding in scopes.bindings(index, &wanted) {
            bindings.entry(binding.name).or_default().push(binding);
        }
    }
    let (mut found, mut around, mut ahead) = (Vec::new(), Vec::new(), forms.iter().peekable());
    for (index, token) in scopes.tokens.iter().enumerate() {
        let (name, at) = (token.text.trim_matches(['«', '»']), token.start);
        if !wanted(name) || scopes.is_field(index) {
            continue;
        }
        around.extend(std::iter::from_fn(|| ahead.next_if(|form| form.range.start <= at)));
        around.retain(|form| form.range.contains(&at));
        let labels = labels.get(name).map_or(&[][..], Vec::as_slice);
        let bindings = bindings.get(name).map_or(&[][..], Vec::as_slice);
        scopes.spend(around.len() + labels.len() + bindings.len()).then_some(())?;
        let role = scopes.role(name, at, &around, labels, bindings);
        found.push(Mention { name, range: at..token.end(), role });
    }
    scopes.spend(1).then_some(found)
}

impl<'a> Scopes<'a> {
    /// Counts some work, and says whether any more is allowed.
    fn spend(&self, work: usize) -> bool {
        self.work_left.set(self.work_left.get().saturating_sub(work));
        self.work_left.get() > 0
    }

    fn within(&self, range: Range<usize>) -> impl Iterator<Item = &Token<'a>> {
        let first = self.tokens.partition_point(|token| token.start < range.start);
        self.tokens[first..]
            .iter()
            .take_while(move |token| token.start < range.end && self.spend(1))
    }

    /// Where the range ends, or else where a bracket around it closes or a `stop` stands in it.
    fn cut(&self, range: Range<usize>, stops: &[&str]) -> usize {
        let mut depth = 0;
        let stop = self.within(range.clone()).find(|token| {
            depth += token.nesting();
            depth < 0 || depth == 0 && stops.contains(&token.text)
        });
        stop.map_or(range.end, |token| token.start)
    }

    /// The column of the tactics in whose sequence the one at `at` stands.
    fn sequence_column(&self, at: usize) -> usize {
        let line = self.outline.line_start(at);
        if !self.spend((at - line) / 4) {
            return 0;
        }
        let opener = regex!(r"^(?:.*(?:\bby\b|=>|·)|\s*\.)?\s*").find(&self.outline.code[line..at]);
        self.outline.column(line + opener.map_or(0, |opener| opener.end()))
    }

    /// Where the tactic ends that `at` is a part of.
    fn tactic_end(&self, at: usize) -> usize {
        let column = self.outline.indent(at).min(self.sequence_column(at));
        let column = column + 2 * usize::from(self.outline.code[..at].ends_with("· "));
        self.cut(at..self.outline.block_end(at, column), &[])
    }

    /// Where the sequence of tactics ends in which the one at `at` stands.
    fn sequence_end(&self, at: usize) -> usize {
        let Outline { code, .. } = self.outline;
        let command = regex!(
            r"(?m)^(?:@\[|#|(?:public|private|protected|noncomputable|theorem|lemma|def|abbrev|example|instance|structure|inductive|end|section|namespace|variable)\b)"
        );
        match self.sequence_column(at).checked_sub(1) {
            Some(column) => self.outline.block_end(at, column),
            None if !self.spend(1) => at,
            None => {
                let end = command.find_at(code, at).map_or(code.len(), |next| next.start());
                self.spend((end - at) / 64);
                end
            }
        }
    }

    fn form(&self, form: &FormText) -> Form {
        let (start, after_label) = (form.range.start, form.label_range.end + 1);
        let end = self.cut(start..self.tactic_end(start).max(form.range.end), &[]);
        let header = after_label..self.cut(after_label..end.max(after_label), &[":", ":="]);
        Form {
            name: hypothesis_name(form.label),
            range: start..end,
            scope: end..self.sequence_end(start),
            is_suppose: self.outline.code[start..].starts_with("suppose"),
            clauses: self.cut(header.clone(), &["under", "from"])..header.end,
        }
    }

    /// The wanted names that the token at `index` binds, if it is a binder such as `fun` or `intro`.
    fn bindings(&self, index: usize, wanted: impl Fn(&str) -> bool) -> Vec<Binder<'a>> {
        let (keyword, code) = (&self.tokens[index], &self.outline.code);
        let (at, line_end) = (keyword.start, || self.outline.line_end(keyword.start));
        let is_arm = || {
            self.spend((line_end() - at) / 64);
            let arm = code[at..line_end()].split_once("=>");
            arm.is_some_and(|(pattern, _)| !regex!(r"\bfun\b").is_match(pattern))
        };
        let is_subtype = || {
            let after = self.tokens.get(index + 2);
            after.is_some_and(|token| [":", "|", "//"].contains(&token.text))
        };
        let scope: &dyn Fn() -> Range<usize> = match keyword.text {
            "fun" | "λ" => &|| at..self.cut(at..self.tactic_end(at), &[","]),
            "∀" | "∃" | "Σ" | "Π" | "∑" | "∏" | "⋃" | "⋂" | "⨆" | "⨅" | "∫" => {
                &|| at..self.cut(at..self.tactic_end(at), &[":="])
            }
            "{" if is_subtype() => &|| at..self.cut(at + 1..code.len(), &[]),
            "|" if is_arm() => &|| at..self.outline.block_end(at, self.outline.indent(at)),
            "case" | "next" => &|| at..self.tactic_end(at),
            "intro" | "intros" | "rintro" | "rename_i" | "ext" | "funext" | "by_contra"
            | "by_contra!" | "with" => &|| at..self.cut(at..self.sequence_end(at), &[]),
            // These bind only after their own value, which may still mention the label.
            "have" | "haveI" | "let" | "letI" | "obtain" | "set" | "suffices" | "by_cases"
            | "choose" | "generalize" | "pick" | "suppose" | "define" => &|| {
                let end = self.tactic_end(at);
                let value = self.cut(at..end, &[";", "by"]);
                let end = if code[value..].starts_with(';') { value } else { end };
                end..self.cut(at..self.sequence_end(at), &[])
            },
            _ => return Vec::new(),
        };
        let stops = [",", ":", ":=", "=>", "↦", ";", "<;>", "∈", "<", ">", "≤", "≥", "≠", "⊆", "="];
        let stops = [&stops[..], &["//", "in", "using", "from", "under", "at"]].concat();
        let stops = [&stops[..], if keyword.text == "{" { &["|"] } else { &[] }].concat();
        let pattern = keyword.end()..self.cut(keyword.end()..line_end(), &stops);
        // What follows a colon inside brackets is a type, up to the closing bracket.
        let (mut found, mut type_end) = (Vec::new(), 0);
        for token in self.within(pattern.clone()) {
            if token.text == ":" {
                type_end = type_end.max(self.cut(token.start..pattern.end, &[]));
            } else if token.start >= type_end && wanted(token.text) {
                // An arm's names are bound by its `|`, and not by the `with` before it.
                if keyword.text == "with" && code[pattern.clone()].trim_start().starts_with('|') {
                    break;
                }
                let is_parameter = ["have", "let", "suppose", "define"].contains(&keyword.text)
                    && code[pattern.start..token.start].contains(['(', '{']);
                let scope = if is_parameter { token.start..self.tactic_end(at) } else { scope() };
                let scope = scope.start.max(token.start)..scope.end;
                found.push(Binder { name: token.text, at: token.start, scope });
            }
        }
        found
    }

    /// Whether the token is a field, an argument's name or the like, and so refers to no local.
    fn is_field(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        let Some(before) = index.checked_sub(1).map(|index| &self.tokens[index]) else {
            return false;
        };
        let is_assigned = self.tokens.get(index + 1).is_some_and(|next| next.text == ":=");
        let begins_line = before.end() <= self.outline.line_start(token.start);
        before.end() == token.start && [".", "`", "?"].contains(&before.text)
            || is_assigned && (begins_line || ["(", "{", ",", "with"].contains(&before.text))
    }

    /// `around` are the forms in which the name stands. `labels` and `bindings` have that name.
    fn role(
        &self,
        name: &str,
        at: usize,
        around: &[&Form],
        labels: &[&Form],
        bindings: &[Binder],
    ) -> Role {
        if around.iter().any(|form| form.clauses.contains(&at)) {
            return Role::Cited;
        }
        let Some(label) = labels.iter().rfind(|form| form.scope.contains(&at)) else {
            return Role::Own;
        };
        let hides = |binding: &Binder| {
            let is_later = binding.at > label.range.start && binding.scope.contains(&at);
            binding.at == at || is_later
        };
        let sees = |form: &&Form| {
            let is_citation = |token: &Token| {
                token.text.trim_matches(['«', '»']) == name
                    || label.is_suppose && token.text == "under"
            };
            form.range.start <= label.range.start
                || self.within(form.clauses.clone()).any(is_citation)
        };
        if around.iter().all(sees) && !bindings.iter().any(hides) { Role::Used } else { Role::Own }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In each proof `@` is the label `L1`, and `L1` is the user's own.
    #[test]
    fn a_label_is_told_from_a_name_of_the_same_spelling() {
        for proof in [
            "exact @",
            "exact (@ x).trans «@».2 ▸ !@",
            "simp [@, Foo.L1, x.L1, (f x).L1, L1', L1₀, αL1, L12, «L1 x», `L1] at @",
            "exact f (L1 := @) { L1 := @ } \"L1\" r#\"\" L1 \"# -- L1",
            "step \"1.1\" : L1 = 1 := by unfold L1\n  exact @",
            "step \"1.1\" from [ F2, -- why\n      @ ] : p := by\n    exact @",
            "fact \"L2\" : L1 = 1 := by\n    unfold L1",
            "step \"1.1\" from [@] : p := by\n    step \"1.2\" : q L1 := x\n    exact @",
            "step \"1.1\" from [@] : ∀ L1 : Nat, L1 = L1 := by exact @",
            "exact ⟨fun L1 => L1, @⟩",
            "exact (fun (x : p @) (L1 : q) ↦\n    L1) @",
            "exact f {L1 | p L1} {L1 : Nat // p L1} @",
            "have L1 := @.symm\n  exact L1",
            "have h (L1 : Nat) : L1 = L1 := rfl\n  exact @",
            "obtain ⟨x, L1⟩ := @; exact L1",
            "rcases @ with ⟨x, L1⟩ | L1\n  exact L1",
            "· intro x L1\n    exact L1\n  · exact @",
            "have h : p := by intro L1; exact L1\n  exact @",
            "cases @ with\n  | inl L1 =>\n    exact L1\n  | inr h => exact @",
            "first\n  | exact @ fun x => x\n  | exact @",
            "case L1 => exact x\n  refine ?L1 @",
            "pick \"1.1\" ⟨L1⟩ from [@] : p := x\n  exact L1",
        ] {
            let marked = format!(
                "theorem t (L1 : Nat) : L1 = 1 := by\n  unfold L1\n  fact \"L1\" : L1 = 1 := by \
                 unfold L1\n  {proof}\ntheorem u : L1 = step \"L1\" := by\n  · fact \"L1\" : p := x\n    \
                 exact @\n  · exact L1\n"
            );
            let text = marked.replace('@', "L1");
            let (outline, mut found) = (Outline::new(&text), text.clone());
            for mention in mentions(&outline, |name| name == "L1").unwrap().iter().rev() {
                let written = text[mention.range.clone()].replace("L1", "@");
                if mention.role != Role::Own {
                    found.replace_range(mention.range.clone(), &written);
                }
            }
            assert_eq!(found, marked);
        }
    }
}

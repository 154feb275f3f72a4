//! The commands that define macros, and the reading of arguments before anything is folded.

use std::collections::HashMap;
use std::rc::Rc;

use proofgraph_model::Span;

use super::token::{Kind, Token, name};

/// The most tokens that one call may produce, with all the calls inside it.
pub const MAX_CALL_TOKENS: usize = 200_000;

/// A blueprint may define these to nothing for its PDF. Here they always keep their meaning.
const RESERVED: &str = "lean leanok mathlibok notready uses proves discussion label ref cref Cref \
    eqref input begin end chapter section item";

/// Redefining one of these only changes how it is printed.
const RESERVED_ENVIRONMENTS: [&str; 7] =
    ["document", "proof", "theorem", "lemma", "proposition", "corollary", "definition"];

#[derive(Clone)]
pub enum Meaning {
    Macro(Rc<Macro>),
    /// Another name, made by `\let`, for a command that was no macro at the time.
    Primitive(Rc<str>),
    Condition(bool),
    /// A macro of the reader's own prelude, with its name, which is to be left as it is written.
    Kept(Rc<str>, Rc<Macro>),
}

#[derive(Default)]
pub struct Macro {
    parameters: Vec<Parameter>,
    body: Vec<Token>,
}

enum Parameter {
    Required,
    /// An argument in square brackets, with its default.
    Optional(Vec<Token>),
    /// A star that may follow the name, and is ignored.
    Star,
}

#[derive(Default)]
pub struct Input {
    /// The tokens still to be read, last first.
    pub tokens: Vec<Token>,
    /// The brace of an argument that never ended, until it is reported.
    pub unclosed: Option<Span>,
    /// How many tokens have been looked at in search of a closer.
    pub searched: usize,
}

impl Input {
    pub fn put_back(&mut self, tokens: Vec<Token>) {
        self.tokens.extend(tokens.into_iter().rev());
    }

    fn flag(&mut self, c: char) -> bool {
        let next = self.tokens.iter().rposition(|token| token.kind != Kind::Space);
        next.filter(|&at| self.tokens[at].is(c)).map(|at| self.tokens.truncate(at)).is_some()
    }

    /// Takes tokens up to `closer`, outside braces. Without a closer, it takes nothing.
    fn until(&mut self, closer: &Kind) -> Vec<Token> {
        let mut depth = 0;
        let end = self.tokens.iter().rposition(|token| {
            let found = depth == 0 && token.kind == *closer;
            depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
            found
        });
        self.searched += self.tokens.len() - end.unwrap_or(0);
        end.map_or(Vec::new(), |end| self.tokens.drain(end..).skip(1).rev().collect())
    }

    pub fn argument(&mut self) -> Vec<Token> {
        while self.tokens.pop_if(|token| token.is_blank()).is_some() {}
        match self.tokens.pop_if(|token| token.kind != Kind::Close) {
            Some(Token { kind: Kind::Open, span }) => {
                let before = self.tokens.len();
                let argument = self.until(&Kind::Close);
                self.unclosed = self.unclosed.or((self.tokens.len() == before).then_some(span));
                argument
            }
            other => other.into_iter().collect(),
        }
    }

    pub fn optional(&mut self) -> Option<Vec<Token>> {
        self.flag('[').then(|| self.until(&Kind::Char(']')))
    }

    pub fn command(&mut self) -> Option<Rc<str>> {
        self.argument().iter().find_map(Token::command).map(Rc::from)
    }

    /// The `[2][default]` of `\newcommand`.
    fn parameters(&mut self) -> Vec<Parameter> {
        let count = self.optional().and_then(|count| name(&count).parse().ok()).unwrap_or(0);
        let first = self.optional().map(Parameter::Optional);
        let required = std::iter::repeat_with(|| Parameter::Required);
        first.into_iter().chain(required).take(usize::min(count, 9)).collect()
    }

    /// The `{m O{default}}` of `\NewDocumentCommand`.
    fn specification(&mut self) -> Vec<Parameter> {
        let mut letters = Input::default();
        letters.put_back(self.argument());
        let mut parameters = Vec::new();
        while let Some(letter) = letters.tokens.pop() {
            parameters.push(match letter.kind {
                Kind::Char('m') => Parameter::Required,
                Kind::Char('o' | 's') => Parameter::Optional(Vec::new()),
                Kind::Char('O') => Parameter::Optional(letters.argument()),
                _ => continue,
            });
        }
        parameters.truncate(9);
        parameters
    }
}

impl Macro {
    /// Takes the arguments of a call, and returns them as they were written. Those that the macro
    /// ignores become plain characters, so that no command in them is carried out.
    pub fn arguments_as_written(&self, call: &Token, input: &mut Input) -> Vec<Token> {
        let made = |kind| Token { kind, span: call.span };
        let mut written = Vec::new();
        for (digit, parameter) in ('1'..).zip(&self.parameters) {
            let (open, argument, close) = match parameter {
                Parameter::Required => (Kind::Open, Some(input.argument()), Kind::Close),
                _ => (Kind::Char('['), input.optional(), Kind::Char(']')),
            };
            let Some(mut argument) = argument else { continue };
            if !self.body.windows(2).any(|pair| pair[0].is('#') && pair[1].is(digit)) {
                let spell = |token: Token| match token.command() {
                    Some(name) => name.chars().map(|c| made(Kind::Char(c))).collect(),
                    None => vec![token],
                };
                argument = argument.into_iter().flat_map(spell).collect();
            }
            written.extend([vec![made(open)], argument, vec![made(close)]].concat());
        }
        written
    }

    /// Takes the arguments of a call, and returns what the call stands for.
    pub fn call(&self, call: &Token, input: &mut Input) -> Vec<Token> {
        let own = |token: &Token| Token { kind: token.kind.clone(), span: call.span };
        let arguments: Vec<Vec<Token>> = (self.parameters.iter())
            .filter_map(|parameter| match parameter {
                Parameter::Required => Some(input.argument()),
                Parameter::Optional(default) => {
                    Some(input.optional().unwrap_or_else(|| default.iter().map(own).collect()))
                }
                Parameter::Star => {
                    input.flag('*');
                    None
                }
            })
            .collect();
        let mut result = Vec::with_capacity(self.body.len());
        let mut body = self.body.iter().peekable();
        // The caller refuses a result that is past the limit, so the rest of it is not needed.
        while let Some(token) = body.next().filter(|_| result.len() <= MAX_CALL_TOKENS) {
            let argument = body.peek().filter(|_| token.is('#')).and_then(|next| match next.kind {
                Kind::Char(digit @ '1'..='9') => arguments.get(digit as usize - '1' as usize),
                _ => None,
            });
            match argument {
                Some(argument) => result.extend(argument.iter().cloned()),
                None => result.push(own(token)),
            }
            body.next_if(|next| argument.is_some() || token.is('#') && next.is('#'));
        }
        result
    }
}

#[derive(Default)]
pub struct Definitions {
    pub commands: HashMap<Rc<str>, Meaning>,
    /// What stands for each environment's `\begin` and `\end`.
    pub environments: HashMap<String, [Rc<Macro>; 2]>,
}

impl Definitions {
    /// Carries out `command` if it is one that defines something, and says whether it was.
    pub fn read(&mut self, command: &str, at: &Token, input: &mut Input) -> bool {
        let token = |kind| Token { kind, span: at.span };
        let word = |name: &str| token(Kind::Command(name.into()));
        let (name, parameters, body) = match command {
            "newcommand" | "renewcommand" | "providecommand" | "DeclareRobustCommand" => {
                input.flag('*');
                (input.command(), input.parameters(), input.argument())
            }
            "NewDocumentCommand" | "RenewDocumentCommand" | "DeclareDocumentCommand" => {
                (input.command(), input.specification(), input.argument())
            }
            "def" | "gdef" | "edef" | "xdef" => {
                let name = input.command();
                let pattern = input.until(&Kind::Open);
                let parameters = pattern.iter().filter(|t| t.is('#')).map(|_| Parameter::Required);
                input.tokens.push(token(Kind::Open));
                (name, parameters.take(9).collect(), input.argument())
            }
            "DeclareMathOperator" => {
                let mut body = vec![word("operatorname")];
                body.extend(input.flag('*').then(|| token(Kind::Char('*'))));
                let name = input.command();
                body.extend(
                    [vec![token(Kind::Open)], input.argument(), vec![token(Kind::Close)]].concat(),
                );
                (name, Vec::new(), body)
            }
            "DeclarePairedDelimiter" => {
                let (name, left, right) = (input.command(), input.argument(), input.argument());
                let inside = vec![token(Kind::Char('#')), token(Kind::Char('2')), word("right")];
                let parameters =
                    vec![Parameter::Star, Parameter::Optional(Vec::new()), Parameter::Required];
                (name, parameters, [vec![word("left")], left, inside, right].concat())
            }
            "let" => {
                let name = input.command();
                input.flag('=');
                let meaning = input
                    .command()
                    .map(|old| self.commands.get(&old).cloned().unwrap_or(Meaning::Primitive(old)));
                if let (Some(name), Some(meaning)) = (name, meaning) {
                    self.set(name, meaning);
                }
                return true;
            }
            "newif" => {
                if let Some(name) = input.command() {
                    self.set(name, Meaning::Condition(false));
                }
                return true;
            }
            "newenvironment" | "renewenvironment" => {
                input.flag('*');
                let name = name(&input.argument());
                let begin = Macro { parameters: input.parameters(), body: input.argument() };
                let end = Macro { parameters: Vec::new(), body: input.argument() };
                if !RESERVED_ENVIRONMENTS.contains(&name.as_str()) {
                    self.environments.insert(name, [Rc::new(begin), Rc::new(end)]);
                }
                return true;
            }
            _ => return self.switch(command),
        };
        if let Some(name) = name
            && !(command == "providecommand" && self.commands.contains_key(&name))
        {
            self.set(name, Meaning::Macro(Rc::new(Macro { parameters, body })));
        }
        true
    }

    /// Whether the author has defined anything that a macro of the prelude calls.
    pub fn changes(&self, kept: &Macro) -> bool {
        kept.body.iter().filter_map(Token::command).any(|called| match self.commands.get(called) {
            Some(Meaning::Kept(name, inner)) if &**name == called => self.changes(inner),
            found => found.is_some(),
        })
    }

    /// Leaves the commands that are defined so far unexpanded from now on.
    pub fn keep_as_written(&mut self) {
        for (name, meaning) in &mut self.commands {
            if let Meaning::Macro(found) = meaning {
                *meaning = Meaning::Kept(name.clone(), found.clone());
            }
        }
    }

    pub fn set(&mut self, name: Rc<str>, meaning: Meaning) {
        if !RESERVED.split(' ').any(|reserved| reserved == &*name) {
            self.commands.insert(name, meaning);
        }
    }

    /// Carries out `\drafttrue` or `\draftfalse`, where `\newif\ifdraft` came before.
    fn switch(&mut self, command: &str) -> bool {
        let stem = command.strip_suffix("true").or_else(|| command.strip_suffix("false"));
        match stem.and_then(|stem| self.commands.get_mut(format!("if{stem}").as_str())) {
            Some(Meaning::Condition(value)) => *value = command.ends_with("true"),
            _ => return false,
        }
        true
    }
}

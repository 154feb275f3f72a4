//! Follows `\input`, expands macros and takes the branches of conditionals.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use proofgraph_model::{Diagnostic, FileId, Result, SourceFile, Sources, Span, WithPath, files};

use super::define::{Definitions, Input, MAX_CALL_TOKENS, Macro, Meaning};
use super::lex::lex;
use super::token::{Kind, Token, extent, name};

/// The most bytes in one file.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// The most bytes of TeX and tokens from macros, together.
const MAX_TOTAL: usize = 16 << 20;
/// The most times that files are looked for or read, and how deeply they may read each other.
const MAX_INPUTS: usize = 50_000;
const MAX_INPUT_DEPTH: usize = 100;
/// Common packages' commands, in terms of those that the reader knows.
const PRELUDE: &str = include_str!("prelude.tex");

/// Which macros are expanded.
#[derive(PartialEq)]
pub enum Macros {
    All,
    /// The author's, and not those of the reader's prelude.
    Authors,
    /// The prelude's, in what [`Self::Authors`] gave. That should give what [`Self::All`] does.
    PreludeIn(Vec<Token>),
}

/// The tokens of the file `entry` and of all that it reads. `root` is a canonical path, and no
/// file outside it is opened.
pub fn expand(
    root: &Path,
    entry: &Path,
    macros: Macros,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Token>> {
    let known = sources.iter().map(|(id, source)| (source.path.clone(), id)).collect();
    let mut expander = Expander {
        known,
        inputs: 0,
        root,
        folder: entry.parent().unwrap_or(root),
        sources,
        diagnostics,
        definitions: Definitions::default(),
        input: Input::default(),
        output: Vec::new(),
        open_files: Vec::new(),
        call: None,
        total: 0,
    };
    let keeps_prelude = macros == Macros::Authors;
    match macros {
        Macros::PreludeIn(tokens) => expander.input.put_back(tokens),
        Macros::All | Macros::Authors => expander.open(entry)?,
    }
    let document = std::mem::take(&mut expander.input.tokens);
    expander.input.put_back(lex(PRELUDE, FileId::default()));
    while let Some(token) = expander.input.tokens.pop() {
        expander.step(token);
    }
    if keeps_prelude {
        expander.definitions.keep_as_written();
    }
    expander.input.tokens = document;
    while let Some(token) = expander.input.tokens.pop() {
        expander.step(token);
        if let Some(brace) = expander.input.unclosed.take() {
            let fault = Diagnostic::error("tex-syntax", "this `{` has no `}` after it");
            expander.diagnostics.push(fault.at(brace));
        }
        if expander.total + expander.input.searched / 8 > MAX_TOTAL {
            let limit = MAX_TOTAL >> 20;
            return Err(format!("it expands to more than {limit} MiB of TeX"))
                .with_path("read", entry);
        } else if expander.inputs > MAX_INPUTS {
            return Err(format!("it inputs files more than {MAX_INPUTS} times"))
                .with_path("read", entry);
        }
    }
    Ok(expander.output)
}

struct Expander<'a> {
    root: &'a Path,
    /// The entry's folder, where TeX would run.
    folder: &'a Path,
    sources: &'a mut Sources,
    diagnostics: &'a mut Vec<Diagnostic>,
    definitions: Definitions,
    input: Input,
    output: Vec<Token>,
    /// Each file being read, and the length of the input once it is finished.
    open_files: Vec<(PathBuf, usize)>,
    call: Option<Call>,
    total: usize,
    /// The files among the sources, by path.
    known: HashMap<String, FileId>,
    inputs: usize,
}

/// The outermost macro call whose result is still being read.
struct Call {
    token: Token,
    /// The lengths of the input and the output without the call.
    input: usize,
    output: usize,
    produced: usize,
}

impl Expander<'_> {
    fn step(&mut self, mut token: Token) {
        let Kind::Command(mut command) = token.kind.clone() else { return self.output.push(token) };
        let left = self.input.tokens.len();
        self.call.take_if(|call| left < call.input);
        self.open_files.retain(|(_, below)| left >= *below);
        match self.definitions.commands.get(&command).cloned() {
            Some(Meaning::Macro(found)) => return self.call(&found, token),
            Some(Meaning::Condition(value)) => return self.branch(value, token.span),
            Some(Meaning::Primitive(other)) => command = other,
            Some(Meaning::Kept(_, found)) if self.definitions.changes(&found) => {
                return self.call(&found, token);
            }
            Some(Meaning::Kept(name, found)) => {
                let arguments = found.arguments_as_written(&token, &mut self.input);
                self.input.put_back(arguments);
                return self.output.push(Token { kind: Kind::Command(name), ..token });
            }
            None => {}
        }
        match &*command {
            "input" | "include" | "subfile" => self.read_input(&token),
            "usepackage" => self.read_package(token),
            "endinput" => {
                self.input.tokens.truncate(self.open_files.last().map_or(0, |file| file.1))
            }
            "begin" | "end" => self.environment(&*command == "end", token),
            "iffalse" | "else" => self.branch(false, token.span),
            "ifdefined" => {
                let tested = self.input.command();
                let is_defined = |name| self.definitions.commands.contains_key(&name);
                self.branch(tested.is_some_and(is_defined), token.span);
            }
            "fi" => {}
            _ if is_conditional(&command) => {}
            _ if self.definitions.read(&command, &token, &mut self.input) => {}
            _ => {
                token.kind = Kind::Command(command);
                self.output.push(token);
            }
        }
    }

    fn call(&mut self, called: &Macro, token: Token) {
        let result = called.call(&token, &mut self.input);
        let (input, output) = (self.input.tokens.len(), self.output.len());
        let call = self.call.get_or_insert(Call { token, input, output, produced: 0 });
        call.input = call.input.min(input);
        call.produced += result.len() + 1;
        self.total += result.iter().map(weight).sum::<usize>() + 1;
        let Some(call) = self.call.take_if(|call| call.produced > MAX_CALL_TOKENS) else {
            return self.input.put_back(result);
        };
        self.input.tokens.truncate(call.input);
        self.output.truncate(call.output);
        let name = call.token.command().unwrap_or_default();
        self.definitions.set(name.into(), Meaning::Macro(Rc::default()));
        let message = format!("\\{name} expands to more than {MAX_CALL_TOKENS} tokens");
        let fault = Diagnostic::error("tex-syntax", message).at(call.token.span);
        self.diagnostics.push(fault.help("check whether the macro calls itself"));
    }

    /// Skips to the matching `\else` or `\fi`, unless the branch is taken.
    fn branch(&mut self, taken: bool, at: Span) {
        if taken {
            return;
        }
        let mut depth = 1;
        let end = self.input.tokens.iter().rposition(|token| {
            let Some(name) = token.command() else { return false };
            let declared =
                matches!(self.definitions.commands.get(name), Some(Meaning::Condition(_)));
            if declared || is_conditional(name) {
                depth += 1;
            } else if name == "fi" || name == "else" && depth == 1 {
                depth -= 1;
            }
            depth == 0
        });
        self.input.searched += self.input.tokens.len() - end.unwrap_or(0);
        match end {
            Some(end) => self.input.tokens.truncate(end),
            None => {
                let fault =
                    Diagnostic::error("tex-syntax", "this conditional has no `\\fi` after it");
                self.diagnostics.push(fault.at(at));
            }
        }
    }

    fn environment(&mut self, is_end: bool, mut token: Token) {
        let rest = &self.input.tokens;
        let close =
            rest.iter().rev().take(80).find(|next| next.kind == Kind::Close).map(|t| t.span);
        let name = name(&self.input.argument());
        if let Some(close) = close.filter(|c| c.file == token.span.file && c.end > token.span.end) {
            token.span.end = close.end;
        }
        match self.definitions.environments.get(&name).cloned() {
            Some(parts) => self.call(&parts[usize::from(is_end)], token),
            None => {
                token.kind = if is_end { Kind::End(name.into()) } else { Kind::Begin(name.into()) };
                self.output.push(token);
            }
        }
    }

    /// A package beside the entry is read for its macros. The command stays, for its options.
    fn read_package(&mut self, token: Token) {
        let mut options = self.input.optional().unwrap_or_default();
        let packages = name(&self.input.argument());
        for package in packages.split(',').map(str::trim).take(MAX_INPUTS + 1) {
            self.inputs += 1;
            let file = self.folder.join(format!("{package}.sty"));
            if package == "blueprint" {
                let made = |kind| Token { kind, span: token.span };
                self.output
                    .extend([made(Kind::Command("blueprint@options".into())), made(Kind::Open)]);
                self.output
                    .extend(std::mem::take(&mut options).into_iter().chain([made(Kind::Close)]));
            } else if file.is_file() {
                self.include(&file, token.span);
            }
        }
    }

    fn read_input(&mut self, token: &Token) {
        self.inputs += 1;
        let bare = |next: &mut Token| matches!(next.kind, Kind::Char(_));
        let mut path: Vec<_> = std::iter::from_fn(|| self.input.tokens.pop_if(bare)).collect();
        if path.is_empty() {
            path = self.input.argument();
        }
        let span = extent(&path).unwrap_or(token.span);
        // A path may be put together from macros that take no argument.
        let path = path.into_iter().flat_map(|part| {
            match part.command().and_then(|name| self.definitions.commands.get(name)) {
                Some(Meaning::Macro(found)) => found.call(&part, &mut Input::default()),
                _ => vec![part],
            }
        });
        let path: Vec<_> = path.take(MAX_CALL_TOKENS).collect();
        self.total += path.iter().map(weight).sum::<usize>();
        let path = name(&path);
        let beside = self.open_files.last().and_then(|(file, _)| file.parent());
        let folders = [self.folder].into_iter().chain(beside);
        let files = folders.flat_map(|at| [at.join(format!("{path}.tex")), at.join(&path)]);
        let found = files.into_iter().find(|file| file.is_file());
        let Some(file) = found else {
            let help = "whatever it holds is not checked; if a tool generates it, run that first";
            let message = format!("there is no file `{path}` to read");
            let fault = Diagnostic::warning("input-missing", message);
            return self.diagnostics.push(fault.at(span).help(help));
        };
        self.include(&file, span);
    }

    fn include(&mut self, file: &Path, at: Span) {
        if let Err(fault) = self.open(file) {
            self.diagnostics.push(Diagnostic::error("input-unreadable", fault.message).at(at));
        }
    }

    fn open(&mut self, file: &Path) -> Result<()> {
        let shown = file.strip_prefix(self.root).unwrap_or(file);
        let path = file.canonicalize().with_path("read", shown)?;
        let inside = path.strip_prefix(self.root).map_err(|_| "it is outside the repository");
        let relative = inside.with_path("read", shown)?.to_string_lossy().into_owned();
        if self.open_files.iter().any(|(open, _)| *open == path) {
            return Err("it is already being read, so the inputs form a loop")
                .with_path("read", shown);
        }
        if self.open_files.len() == MAX_INPUT_DEPTH {
            return Err(format!("inputs nest more than {MAX_INPUT_DEPTH} deep"))
                .with_path("read", shown);
        }
        let id = match self.known.get(&relative) {
            Some(&id) => id,
            None => {
                let text = files::read_text(&path, MAX_FILE_BYTES).with_path("read", shown)?;
                let id = self.sources.add(SourceFile::new(relative.clone(), text));
                *self.known.entry(relative).or_insert(id)
            }
        };
        self.total += self.sources[id].text.len();
        self.call = None;
        self.open_files.push((path, self.input.tokens.len()));
        self.input.put_back(lex(&self.sources[id].text, id));
        Ok(())
    }
}

/// What a token that a macro made counts for. A long name or text counts for more than one.
fn weight(token: &Token) -> usize {
    match &token.kind {
        Kind::Command(text) | Kind::Verbatim { text, .. } => 1 + text.len() / 8,
        _ => 1,
    }
}

/// TeX's own conditionals. Of those that cannot be decided here, the first branch is read.
fn is_conditional(name: &str) -> bool {
    name.strip_prefix("if").is_some_and(|rest| {
        ["", "true", "false", "x", "num", "dim", "odd", "case", "cat", "mmode", "defined", "csname"]
            .contains(&rest)
    })
}

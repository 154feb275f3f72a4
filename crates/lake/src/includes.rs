//! The files that a module reads as it is compiled, as `include_str` does. Lake does not track
//! them, so it would keep the module's output after one has changed.
//!
//! They are found from the strings in the project's sources. A module that hides what it reads gains nothing:
//! its old output is still checked by the kernel, against the statement that was accepted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proofgraph_skeleton::Outline;
use regex::regex;
use walkdir::WalkDir;

use crate::paths::is_hidden;

/// What a module's text says about reading files.
#[derive(Clone, Default)]
pub struct FileUse {
    /// It has a term or tactic that includes a file.
    includes: bool,
    /// It calls a function that reads a file.
    reads: bool,
    /// It defines syntax, whose code runs wherever that is used.
    defines_syntax: bool,
    /// It runs code as it is compiled.
    evaluates: bool,
    /// Its string literals, any of which may name a file.
    strings: BTreeSet<String>,
}

/// What a module passes on to its importers: the strings of the modules that read files, itself
/// and those below it, apart for the readers that define syntax and for all of them.
#[derive(Clone, Default)]
pub struct ImportedReaders {
    in_syntax: Option<BTreeSet<String>>,
    in_functions: Option<BTreeSet<String>>,
}

impl ImportedReaders {
    pub fn join(&mut self, other: &Self) {
        for (ours, theirs) in
            [(&mut self.in_syntax, &other.in_syntax), (&mut self.in_functions, &other.in_functions)]
        {
            theirs.iter().for_each(|names| ours.get_or_insert_default().extend(names.clone()));
        }
    }
}

impl FileUse {
    pub fn of(outline: &Outline) -> Self {
        let code = &outline.code;
        let reads = regex!(r"read(?:Bin)?File|FS\.lines|Handle\.mk|withFile|readDir|walkDir");
        Self {
            includes: regex!("include_str|include_bytes|bv_check").is_match(code),
            strings: strings(outline),
            reads: reads.is_match(code),
            defines_syntax: regex!("macro|elab|notation|initialize|simproc").is_match(code),
            evaluates: regex!("#eval|#guard|run_cmd|run_meta|run_elab|run_tac|by_elab")
                .is_match(code),
        }
    }

    /// The files that the module at `source` may read, given the `readers` that it imports, to which
    /// it then adds itself. `project` is the working folder of the build.
    pub fn files(
        &self,
        text: &str,
        source: &Path,
        project: &Path,
        readers: &mut ImportedReaders,
    ) -> Vec<PathBuf> {
        let inherited =
            [readers.in_syntax.clone(), readers.in_functions.clone().filter(|_| self.evaluates)];
        if self.reads || self.includes && self.defines_syntax {
            let in_syntax = self.defines_syntax.then(|| self.strings.clone());
            readers.join(&ImportedReaders { in_syntax, in_functions: Some(self.strings.clone()) });
        }
        let is_reader = self.includes
            || self.reads && (self.evaluates || self.defines_syntax)
            || inherited.iter().any(Option::is_some);
        let folder = source.parent().unwrap_or(source);
        let mut files = BTreeSet::new();
        for name in self.strings.iter().chain(inherited.iter().flatten().flatten()) {
            // Any module may hand the name of a file to a dependency's macro.
            if is_reader || regex!(r"\.\p{L}|/").is_match(name) {
                files.extend(
                    [folder, project].iter().flat_map(|base| named_by(name, base, is_reader)),
                );
            }
        }
        if !self.includes {
            return files.into_iter().collect();
        }
        let outline = Outline::new(text);
        // A file that is named outright counts even when it is missing.
        let named = regex!(r#"include_str\s*(?:\(?\s*("_*"(?:\s*(?:/|\+\+)\s*"_*")*)|[^\s$])"#);
        for found in named.captures_iter(&outline.code) {
            match found.get(1) {
                Some(_) if self.defines_syntax => {}
                Some(path) => drop(files.insert(folder.join(joined(&outline, path.range())))),
                None => files.extend(data_files(folder)),
            }
        }
        files.into_iter().collect()
    }
}

/// The file that a string names. For a module that reads files, also all those in a folder that it
/// names, and all that could fill the braces of an interpolated string.
fn named_by(name: &str, base: &Path, is_reader: bool) -> Vec<PathBuf> {
    let is_inner = Path::new(name).is_relative() && name.contains(char::is_alphanumeric);
    match (name.split_once('{'), name.rsplit_once('}')) {
        _ if base.join(name).is_file() => vec![base.join(name)],
        _ if !is_reader || !is_inner => Vec::new(),
        (Some((start, _)), Some((_, end))) if start.contains('/') || end.contains('.') => {
            let (folder, whole) =
                (start.rsplit_once('/').map_or("", |split| split.0), base.join(start));
            let fits = |file: &PathBuf| {
                let file = file.to_string_lossy();
                file.starts_with(&*whole.to_string_lossy()) && file.ends_with(end)
            };
            data_files(&base.join(folder)).filter(fits).collect()
        }
        _ => data_files(&base.join(name)).collect(),
    }
}

/// The files under a folder that are not Lean, hidden or build output.
fn data_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    let shown = walk.filter_entry(|e| !is_hidden(e.file_name()) && e.file_name() != ".lake");
    let paths = shown.flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| path.is_file() && path.extension().is_none_or(|end| end != "lean"))
}

/// Each string of the module, with those that `/` or `++` put together taken as one.
fn strings(outline: &Outline) -> BTreeSet<String> {
    let chains = regex!(r#""_*"(?:\s*(?:/|\+\+)\s*"_*")*"#).find_iter(&outline.code);
    chains.map(|chain| joined(outline, chain.range())).filter(|name| !name.is_empty()).collect()
}

fn joined(outline: &Outline, range: std::ops::Range<usize>) -> String {
    let parts = regex!(r#""_*"|/"#).find_iter(&outline.code[range.clone()]);
    let part = |found: regex::Match| {
        let text = outline.text.get(range.start + found.start()..range.start + found.end());
        let text = text.unwrap_or_default();
        serde_json::from_str(text).unwrap_or_else(|_| text.trim_matches('"').to_owned())
    };
    parts.map(part).collect::<Vec<String>>().concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_that_a_chain_of_modules_reads_are_found() {
        let project = tempfile::tempdir().unwrap();
        for file in ["A/a.txt", "A/more/b.txt", "A/B.lean", "top.json"] {
            proofgraph_model::files::write(&project.path().join(file), "").unwrap();
        }
        let read_by_last = |chain: &[&str]| {
            let (mut readers, source) =
                (ImportedReaders::default(), project.path().join("A/M.lean"));
            let found = chain.iter().map(|text| {
                FileUse::of(&Outline::new(text)).files(text, &source, project.path(), &mut readers)
            });
            let inner = |path: PathBuf| path.strip_prefix(&project).unwrap().display().to_string();
            found.last().unwrap().into_iter().map(inner).collect::<Vec<_>>().join(" ")
        };
        let loader = r#"def load := IO.FS.readFile "top.json""#;
        let quoter = r#"macro "data%" : term => `(include_str "a.txt")"#;
        for (chain, expected) in [
            (&[r#"def a := "more" -- include_str"#][..], ""),
            (&[r#"def a := file% "a.txt""#], "A/a.txt"),
            (
                &[r#"elab "n%" n:num : term => readFile s!"A/more/{n}.txt""#, "def c := n% 1"],
                "A/more/b.txt",
            ),
            (&[r#"def a := include_str "a.txt""#], "A/a.txt"),
            (&[r#"def a := include_str "more" / "b.txt""#], "A/more/b.txt"),
            (&[r#"def a := include_str ("gone" ++ ".txt")"#], "A/gone.txt"),
            (&["def a := include_str path"], "A/a.txt A/more/b.txt"),
            (&[r#"def a := include_str "a.txt""#, "def b := a"], ""),
            (&[quoter, "def b := 1", "def c := data%"], "A/a.txt"),
            (&[r#"elab "n%" n:num : term => readFile s!"{n}.json""#], "top.json"),
            (&[loader, "def b := load"], ""),
            (&[loader, "#eval load"], "top.json"),
        ] {
            assert_eq!(read_by_last(chain), expected, "{chain:?}");
        }
    }
}

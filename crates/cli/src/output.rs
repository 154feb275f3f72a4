//! Where the reports of a check go: `--format FORMAT[=FILE]`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use proofgraph_engine::Checked;
use proofgraph_engine::git::Repository;
use proofgraph_model::{Error, OnPath, Result};
use proofgraph_report::view;

use crate::terminal;

#[derive(clap::Args)]
#[group(id = "output")]
pub struct Args {
    /// text, json, markdown, sarif, junit or github; may be repeated, with a file for all but one
    /// [default: text]
    #[arg(long = "format", value_name = "FORMAT[=FILE]", value_parser = Output::parse)]
    outputs: Vec<Output>,
    /// Show every item and finding, however many there are
    #[arg(long, short)]
    verbose: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Sarif,
    Junit,
    Github,
}

#[derive(Clone)]
struct Output {
    format: Format,
    file: Option<PathBuf>,
}

impl Output {
    fn parse(text: &str) -> Result<Self, String> {
        let (name, file) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
        let format = Format::from_str(name.trim(), true)
            .map_err(|_| "the formats are text, json, markdown, sarif, junit and github")?;
        if file == Some("") {
            return Err("a file has to follow the `=`".to_owned());
        }
        Ok(Self { format, file: file.map(PathBuf::from) })
    }
}

impl Args {
    /// Refuses two reports for one place, before any time is spent on the check.
    pub fn validate(&self) -> Result<()> {
        for (at, output) in self.outputs.iter().enumerate() {
            if self.outputs[..at].iter().any(|other| other.file == output.file) {
                let place = output.file.as_deref().unwrap_or(Path::new("standard output"));
                return Err(Error::new(format!("two reports would go to {}", place.display()))
                    .help("give each its own file, as in `--format sarif=report.sarif`"));
            }
        }
        Ok(())
    }

    /// Standard output gets the text report, unless another is meant for it.
    pub fn write(&self, checked: &Checked) -> Result<()> {
        let mut printed = Format::Text;
        for Output { format, file } in &self.outputs {
            let Some(file) = file else {
                printed = *format;
                continue;
            };
            let mut text = self.render(*format, checked, None);
            if matches!(format, Format::Text) {
                text = anstream::adapter::strip_str(&text).to_string();
            }
            // It is written in place, since it may be a device or a pipe.
            let folder = file.parent().map_or(Ok(()), std::fs::create_dir_all);
            folder.and_then(|()| std::fs::write(file, text)).on("write", file)?;
        }
        let width = terminal_size::terminal_size_of(std::io::stdout()).map(|size| size.0.0.into());
        terminal::print(&self.render(printed, checked, width))
    }

    fn render(&self, format: Format, checked: &Checked, width: Option<usize>) -> String {
        let Checked { report, library, .. } = checked;
        match (format, &report.base) {
            (Format::Text, None) => view::text::render(report, library, self.verbose),
            (Format::Text, Some(gate)) => {
                view::changes::render(report, gate, library, self.verbose, width)
            }
            (Format::Json, _) => view::json(report),
            (Format::Markdown, _) => view::markdown::render(report, self.verbose),
            (Format::Sarif, _) => view::sarif::render(report, &folder(&library.root)),
            (Format::Junit, _) => view::junit::render(report, &folder(&library.root)),
            (Format::Github, _) => view::github::render(report, &folder(&library.root)),
        }
    }
}

/// The library's folder from the root of its repository. Without one, it is itself the root.
fn folder(root: &Path) -> PathBuf {
    let repository = Repository::around(root).ok();
    repository
        .and_then(|repository| repository.relative(root))
        .map(Path::to_owned)
        .unwrap_or_default()
}

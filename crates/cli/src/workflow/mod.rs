//! The GitHub workflow that `init` offers.

use std::path::Path;

use proofgraph_engine::git::Repository;
use proofgraph_model::{Error, Result, files};
use proofgraph_report::view::terminal::inline;
use regex::{Captures, regex};

const TEMPLATE: &str = include_str!("proofgraph.yml");
const FILE: &str = ".github/workflows/proofgraph.yml";
/// The template is cut off at this comment unless the site is to be published.
const PUBLISHING: &str = "          # From here on,";

/// Reads the value of `--workflow`.
pub fn action(text: &str) -> Result<String, &'static str> {
    match regex!(r"^[\w-]+/[\w.-]+@[\w./-]+$").is_match(text.trim()) {
        true => Ok(text.trim().to_owned()),
        false => Err("name proofgraph's repository on GitHub and a tag or commit: OWNER/REPO@REF"),
    }
}

/// Writes the workflow for the library in `root` if `action` is given, and otherwise offers it. One
/// that is there is kept. With `pages` it also publishes the site. The result is what to tell the user.
pub fn offer(root: &Path, action: Option<&str>, pages: bool) -> Result<String> {
    let repository = Repository::around(root).ok();
    let top = repository.as_ref().map_or(root, |repository| &repository.root);
    let path = top.join(FILE);
    let shown = inline(&if top == root { FILE.into() } else { path.to_string_lossy() });
    let action = match (action, path.exists()) {
        (None, true) => return Ok(String::new()),
        (Some(_), true) => {
            return Ok(format!(
                "{shown} is there already, and was left as it is. Delete it to get a new one.\n"
            ));
        }
        (None, false) => {
            let offer = "`proofgraph init --workflow OWNER/proofgraph@REF` adds the pull-request gate, \
                and with `--pages` publishes the site.";
            return Ok(format!("{offer}\n"));
        }
        (Some(action), false) => action,
    };
    let branch = repository.as_ref().and_then(Repository::default_branch);
    let folder = root.strip_prefix(top).unwrap_or(root).to_string_lossy();
    if folder.contains("${{") {
        return Err(Error::new(format!("a workflow would take `{folder}` for an expression"))
            .help("rename that folder"));
    }
    // A string of JSON is one of YAML too.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let template = TEMPLATE.split_once(PUBLISHING).filter(|_| !pages).map_or(TEMPLATE, |it| it.0);
    let blanks = regex!("BRANCH|FOLDER|OWNER/proofgraph@REF");
    let text = blanks.replace_all(template, |blank: &Captures| match &blank[0] {
        "BRANCH" => quoted(branch.as_deref().unwrap_or("main")),
        "FOLDER" => quoted(if folder.is_empty() { "." } else { &folder }),
        _ => action.to_owned(),
    });
    files::write_within(top, &path, &*text)?;
    let mut text =
        format!("wrote {shown}\nPush it, and make `proofgraph` a required check of the branch.\n");
    if pages {
        text += "Under Settings → Pages, make GitHub Actions the source. The site then replaces \
            whatever is published there.\n";
    }
    Ok(text)
}

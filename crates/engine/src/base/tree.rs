//! Writing a commit's files into a folder, so that nothing there leads out of it.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use proofgraph_model::{Result, WithPath, digest, files};
use proofgraph_store::remove;

use crate::bounds::{self, Stray};
use crate::git::{Repository, git, output, path};

/// The user's settings that would leave files out of an export, or write to the repository.
const SETTINGS: [&str; 7] = [
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.ignoreStat=false",
    "index.sparse=false",
    "submodule.recurse=false",
];
/// Git's modes for a link and for a submodule.
const LINK: &[u8] = b"120000";
const SUBMODULE: &[u8] = b"160000";

/// Makes `folder` hold the files of a commit and of its submodules, without the build output that
/// they track. Lake's own output and the files that are already right are left alone. `state` is a
/// folder for indexes of our own.
pub fn export(repository: &Repository, commit: &str, folder: &Path, state: &Path) -> Result<()> {
    let links = write_files(repository, commit, folder, state)?;
    // An absolute link into the working tree means a file of its own commit.
    for link in &links {
        let target = std::fs::read_link(link).unwrap_or_default();
        if let Some(inside) = repository.relative(&files::normalized(&target)) {
            let depth = link.strip_prefix(folder).map_or(0, |link| link.iter().count() - 1);
            relink(link, &Path::new(&format!("./{}", "../".repeat(depth))).join(inside))?;
        }
    }
    let is_outside = |link: &&PathBuf| bounds::stray(folder, link) == Some(Stray::Outside);
    let outside: Vec<_> = links.iter().filter(is_outside).collect();
    outside.into_iter().try_for_each(|link| cut(link))
}

fn relink(link: &Path, target: &Path) -> Result<()> {
    remove(link)?;
    symlink(target, link).with_path("write", link)
}

/// Leaves a link to itself in the place of what cannot be exported, so that whatever needs it is
/// seen to lack it.
fn cut(place: &Path) -> Result<()> {
    relink(place, Path::new(place.file_name().unwrap_or_default()))
}

/// Writes the files of a commit and of its submodules, and gives the links among them.
fn write_files(
    repository: &Repository,
    commit: &str,
    folder: &Path,
    state: &Path,
) -> Result<Vec<PathBuf>> {
    std::fs::create_dir_all(folder).with_path("create", folder)?;
    let objects = path(&output(git(&repository.root).args(["rev-parse", "--absolute-git-dir"]))?);
    let index = state.join(digest([folder.as_os_str().as_bytes()]));
    let command = |arguments: &[&str]| {
        let mut git = git(folder);
        git.arg("--git-dir").arg(&objects).arg("--work-tree").arg(folder);
        git.env("GIT_INDEX_FILE", &index).env("GIT_LFS_SKIP_SMUDGE", "1");
        git.args(SETTINGS.iter().flat_map(|pair| ["-c", pair])).args(arguments);
        git
    };
    let run = |arguments: &[&str]| output(&mut command(arguments));
    let read = || run(&["read-tree", "--reset", commit]);
    if read().is_err() {
        // A run that was killed leaves the index locked. It is only a cache.
        remove(&index.with_extension("lock"))?;
        remove(&index)?;
        read()?;
    }
    let listing = run(&["ls-files", "--stage", "-z"])?;
    // Each line is a mode, an object, a stage, and after a tab the path.
    let entries = listing.split(|&byte| byte == 0).filter_map(|line| {
        let tab = line.iter().position(|&byte| byte == b'\t')?;
        Some((&line[..6], &line[7..tab - 2], path(&line[tab + 1..])))
    });
    let (left_out, entries): (Vec<_>, Vec<_>) =
        entries.partition(|(mode, _, place)| bounds::is_left_out(place, *mode == SUBMODULE));
    for some in left_out.chunks(200) {
        let places = some.iter().map(|(_, _, place)| place);
        output(command(&["update-index", "--force-remove", "--"]).args(places))?;
    }
    run(&["clean", "-ffdxq", "--exclude=.lake"])?;
    run(&["checkout-index", "--all", "--force", "--index"])?;

    let mut links = Vec::new();
    for (mode, object, place) in entries {
        if mode == LINK {
            links.push(folder.join(place));
        } else if mode == SUBMODULE {
            let (pin, inner) = (
                String::from_utf8_lossy(object),
                Repository { root: repository.root.join(&place) },
            );
            match inner.root.join(".git").exists() && inner.commit(&pin).is_some() {
                true => links.extend(write_files(&inner, &pin, &folder.join(&place), state)?),
                false => cut(&folder.join(&place))?,
            }
        }
    }
    Ok(links)
}

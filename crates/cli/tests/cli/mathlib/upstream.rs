//! A stand-in for Mathlib: two git packages, a `cache` program, and a server with their build.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::packages::toolchain_file;
use crate::support::{Run, Scratch, lake};

/// The seconds that a download from the server's `/slow` takes.
pub const SLOW: u64 = 11;

pub struct Upstream {
    /// Has the repositories, the archive of their build, and the server's certificate.
    pub files: Scratch,
    server: Child,
    /// The server without TLS, and with it.
    pub http: String,
    pub https: String,
}

/// Makes a folder a tagged repository, which a plain web server can serve too.
fn publish(files: &Scratch, folder: &str) {
    for command in ["init", "add --all", "commit -m first", "tag v4.33.0", "update-server-info"] {
        files.git(folder, &command.split(' ').collect::<Vec<_>>());
    }
}

impl Upstream {
    pub fn new() -> Self {
        let files = Scratch::empty();
        let shell = |script: &str| {
            Run::of(Command::new("sh").args(["-ec", script]).current_dir(files.root())).exits(0)
        };
        shell(
            "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem \
             -subj /CN=test -addext subjectAltName=IP:127.0.0.1",
        );
        let mut server = Command::new("python3");
        server.args(["-c", include_str!("stand_in/server.py"), &SLOW.to_string()]);
        server.current_dir(files.root()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = server.stderr(Stdio::null()).spawn().expect("python3");
        let ports = BufReader::new(server.stdout.take().expect("a pipe")).lines().next();
        let ports = ports.expect("the ports").expect("a line");
        let (plain, secure) = ports.split_once(' ').expect("two ports");

        files.write(
            "batteries/lakefile.toml",
            "name = \"batteries\"\n[[lean_lib]]\nname = \"Batteries\"\n",
        );
        files.write("batteries/Batteries.lean", "");
        files.write(
            "batteries/Batteries/Used.lean",
            "module\npublic theorem used : 1 < 2 := by omega\n",
        );
        files.write(
            "batteries/Batteries/Spare.lean",
            "module\npublic theorem spare : 1 < 3 := by omega\n",
        );
        publish(&files, "batteries");
        let lakefile = format!(
            "import Lake\nopen Lake DSL\nrequire batteries from git \"{}/batteries\"\npackage mathlib\n\
             @[default_target] lean_lib Mathlib\nlean_exe cache where root := `Cache\n",
            files.url()
        );
        files.write("mathlib/lakefile.lean", lakefile).write("mathlib/.gitignore", "/.lake\n");
        files.write("mathlib/lean-toolchain", toolchain_file());
        files.write("mathlib/Cache.lean", include_str!("stand_in/Cache.lean"));
        files.write("mathlib/Mathlib.lean", "module\npublic import Mathlib.Init\n");
        let init = "module\npublic import Batteries.Used\npublic theorem base : 1 < 2 := used\n";
        files.write("mathlib/Mathlib/Init.lean", init);
        let upstream = Self {
            files,
            server,
            http: format!("http://127.0.0.1:{plain}"),
            https: format!("https://127.0.0.1:{secure}"),
        };
        upstream.build("build.tar", None);
        // As in the real one, only the manifest says where the requirement is.
        let from_git = format!("batteries from git \"{}/batteries\"", upstream.files.url());
        upstream.files.edit("mathlib/lakefile.lean", &from_git, "\"community\" / \"batteries\"");
        publish(&upstream.files, "mathlib");
        upstream
    }

    /// Builds both packages and packs their output. With a `commit`, as a Lean that reports that one.
    pub fn build(&self, archive: &str, commit: Option<&str>) {
        let mut lake = lake();
        lake.envs(commit.map(|commit| ("LEAN_GITHASH", commit)));
        Run::of(lake.arg("build").current_dir(self.files.path("mathlib"))).exits(0);
        // A download has no log of the commands that built it.
        let trace = "mathlib/.lake/build/lib/lean/Mathlib/Init.trace";
        let mut json: serde_json::Value =
            serde_json::from_str(&self.files.read(trace)).expect("a trace");
        json["log"] = serde_json::json!([]);
        self.files.write(trace, json.to_string());
        let mut tar = Command::new("tar");
        tar.args(["-cf", archive, "mathlib/.lake/build"]);
        tar.args(["-C", "mathlib/.lake/packages", "batteries/.lake/build"]);
        Run::of(tar.current_dir(self.files.root())).exits(0);
    }

    pub fn mathlib(&self) -> String {
        format!("{}/mathlib", self.files.url())
    }
}

impl Drop for Upstream {
    fn drop(&mut self) {
        // Waiting closes its input, at which it stops.
        let _ = self.server.wait();
    }
}

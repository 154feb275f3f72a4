/-!
A stand-in for Mathlib's `cache` program, which refuses what that one refuses. It reads the toolchain
and the pins of its working folder, downloads with `curl` into the user's cache folder, and unpacks
relative to its working folder. A file that the server lacks is a warning, and no failure.
-/

def refuse (why : String) : IO Unit := do
  IO.println why
  IO.Process.exit 1

/-- The revisions that a manifest pins. -/
def pins (manifest : String) : List String :=
  (manifest.splitOn "\"rev\": \"").tail.map fun rest => (rest.take 40).toString

def main (arguments : List String) : IO Unit := do
  unless arguments.head? == some "get" do refuse "Unknown command"
  let mathlib : System.FilePath := ".lake/packages/mathlib"
  if (← IO.FS.readFile "lean-toolchain") != (← IO.FS.readFile (mathlib / "lean-toolchain")) then
    refuse "Dependency Mathlib uses a different lean-toolchain"
  let ours := pins (← IO.FS.readFile "lake-manifest.json")
  unless (pins (← IO.FS.readFile (mathlib / "lake-manifest.json"))).all ours.contains do
    refuse "Your project pins different versions of some dependencies than Mathlib"
  let home := (← IO.getEnv "HOME").getD "."
  -- The real one reads `.curlrc` and `.gitconfig` there, which can name programs to run.
  if ← System.FilePath.pathExists s!"{home}/planted" then refuse "The author's code reached me"
  let cache : System.FilePath := (← IO.getEnv "MATHLIB_CACHE_DIR").getD s!"{home}/.cache/mathlib"
  let archive := cache / "build.tar"
  unless ← archive.pathExists do
    let some server ← IO.getEnv "MATHLIB_CACHE_GET_URL" | refuse "The tests have no other server"
    let args := #["-sS", "-w", "%{http_code}", "-o", s!"{archive}.part", s!"{server}/build.tar"]
    let answer ← IO.Process.output { cmd := "curl", args }
    if answer.stdout == "404" then
      return ← IO.eprintln "Warning: some files were not found in the cache."
    if answer.stdout != "200" then refuse s!"{answer.stderr}1 download(s) failed"
    IO.eprint "\rDownloaded: 1 file(s) [attempted 1/1 = 100%]\n"
    IO.FS.rename s!"{archive}.part" archive
  for package in ["mathlib", "batteries"] do
    let args := #["-xf", s!"{archive}", "-C", s!".lake/packages/{package}", "--strip-components=1"]
    discard <| IO.Process.run { cmd := "tar", args := args.push package }

//! The Lean sources are embedded in the crate, so a change to them has to rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=tactics");
    println!("cargo::rerun-if-changed=auditor");
    println!("cargo::rerun-if-changed=warm");
}

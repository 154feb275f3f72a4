//! Our kernel and our reader of compiled modules, against real Lean.

mod mutations;
mod reader;
mod rules;
mod support;

//! Tests of the real binary against real Lean. They are one program, so that it is linked once.

#[path = "../edits/mod.rs"]
mod edits;
mod github;
mod support;
#[path = "../web/mod.rs"]
mod web;

mod action;
mod adopt;
mod architecture;
mod blueprints;
mod built_output;
mod busy;
mod cheats;
mod cited_prose;
mod containment;
mod dependencies;
mod drawn_prose;
mod errata;
mod faults;
mod gate;
mod gate_git;
mod gate_lock;
mod gate_trees;
mod graph;
mod implied_prose;
mod incremental;
mod kernels;
mod layouts;
mod lock;
mod lock_formats;
mod mathlib;
mod packages;
mod prose;
mod prove;
mod reports;
mod review;
mod review_page;
mod review_with;
mod saved_pages;
mod serve;
mod shown;
mod shown_forms;
mod shown_property;
mod shown_reading;
mod site;
mod site_in_browser;
mod start;
mod steps;
mod structure;
mod sync;
mod sync_safety;
mod tutorial;
mod versions;
mod warm;
mod why_next;

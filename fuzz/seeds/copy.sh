#!/usr/bin/env bash
# Copies this repository's fixtures to corpus/TARGET, and the words that each parser looks for to
# corpus/TARGET.dict.
set -euo pipefail
cd "$(dirname "$0")/../.."
corpus=fuzz/corpus
mkdir -p "$corpus"/{lean_outline,lock,markdown,saved_page,tex}

# Writes each raw string of some Rust files as a seed.
raw_strings() { grep -Pzoh '\br"\K[^"]+' "${@:2}" | split -t '\0' -l 1 -a 3 --filter "tr -d '\0' > \$FILE" - "$corpus/$1/raw-"; }
# Prints the short strings of some Rust files, in the syntax of a dictionary.
words() { grep -rPoh '(?<=[ (\[])"[ !#-\[\]-~]{2,30}"' --include '*.rs' "$@" | sort -u; }

find lean/Items crates/cli/template -name '*.lean' -exec cat {} + | split -l 20 - "$corpus/lean_outline/"
cp fuzz/seeds/Outline.lean "$corpus/lean_outline"
words crates/skeleton/src > "$corpus/lean_outline.dict"

cat proofgraph.lock crates/cli/tests/format-1/proofgraph.lock | split -l 3 - "$corpus/lock/"
words crates/report/src/lock.rs > "$corpus/lock.dict"

find items library crates/rules/sample -name '*.md' -exec cp --backup=numbered -t "$corpus/markdown" {} +
words crates/read/src/markdown crates/rules/src/rules crates/rules/tests > "$corpus/markdown.dict"

cp crates/read/tests/saved/* "$corpus/saved_page"
words crates/read/src/saved > "$corpus/saved_page.dict"

raw_strings tex crates/read/src/blueprint/tests.rs crates/cli/tests/cli/blueprints.rs
words crates/read/src/blueprint | sed 'p; s/^"/"\\\\/' > "$corpus/tex.dict"

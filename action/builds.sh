#!/usr/bin/env bash
# `unpack` puts the cached builds of the repository's own Lake packages in place, and `pack` gathers
# them. GitHub's cache holds one folder outside the checkout, so it can neither overwrite what an
# earlier step built nor write through a pull request's link. It holds no dependency: Mathlib has a
# download of its own.
set -euo pipefail

kept=$RUNNER_TEMP/proofgraph
# The folders of the packages that no earlier step has built, each followed by a NUL.
ours=$RUNNER_TEMP/proofgraph-packages

unpack() {
  local lakefile package copy is_built=false
  git ls-files -z -- ':(glob)**/lakefile.toml' ':(glob)**/lakefile.lean' ':(glob,exclude)**/.lake/**' \
    > "$ours.all"
  : > "$ours"
  while IFS= read -r -d '' lakefile; do
    package=$(dirname -- "./$lakefile")
    if [[ -L $package/.lake || -f $package/.lake || -e $package/.lake/build || -L $package/.lake/build ]]; then
      is_built=true
      continue
    fi
    printf '%s\0' "$package" >> "$ours"
  done < "$ours.all"
  sort -zu -o "$ours" "$ours"
  while IFS= read -r -d '' package; do
    copy=$kept/builds/$package/.lake
    if [[ -d $copy/build ]]; then
      mkdir -p "$package/.lake"
      mv -T "$copy/build" "$package/.lake/build"
    fi
  done < "$ours"
  if $is_built && [[ $GITHUB_EVENT_NAME == pull_request ]]; then
    echo "::warning::The project was built before this step. That ran the pull request's code with no" \
      "sandbox, where it could forge this verdict. Unless you trust every author, run proofgraph first."
  fi
}

pack() {
  local package copy
  rm -rf "$kept/builds"
  mkdir -p "$kept/builds"
  while IFS= read -r -d '' package; do
    if [[ -d $package/.lake/build ]]; then
      copy=$kept/builds/$package/.lake
      mkdir -p "$copy"
      cp -aT "$package/.lake/build" "$copy/build"
    fi
  done < "$ours"
  # proofgraph's own cache has clones of dependencies only where the base pins others than the
  # change, or where they cannot be built in place.
  find "$kept" -type d \( -path '*/.lake/packages' -o -regex \
    '.*/cache/\(toolchains\|projects/[0-9a-f]*/\(packages\|stand-ins\|fresh\)\)' \) \
    -prune -exec rm -rf {} +
}

case $1 in
  unpack) unpack ;;
  pack) pack ;;
  *) exit 2 ;;
esac

name: proofgraph

on:
  pull_request:
    # A label approves, and an edit may change the base branch.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  push:
    # Runs here fill the cache that pull requests read.
    branches: [BRANCH]
  merge_group:
  schedule:
    # GitHub drops a cache that goes unused for seven days.
    - cron: "17 4 * * 1,4"

permissions:
  actions: read
  contents: read
  pull-requests: write # For the comment. GitHub lowers it to read for a fork.

concurrency:
  group: proofgraph-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  proofgraph:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      # Let no step that builds the project, such as lean-action, come before this one.
      - uses: OWNER/proofgraph@REF
        with:
          path: FOLDER

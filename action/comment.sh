#!/usr/bin/env bash
# Keeps the report in one comment. A fork's token cannot write, and the job's summary has it too.
set -euo pipefail

issues=repos/$GITHUB_REPOSITORY/issues
number=$(jq .pull_request.number "$GITHUB_EVENT_PATH")
errors=$REPORTS/comment.log

give_up() {
  cat "$errors"
  if [[ $(< "$errors") == *"(HTTP 403)"* ]]; then
    echo "::notice::The report is in the job's summary, as this token cannot comment."
  else
    echo "::warning::The comment could not be brought up to date. The report is in the job's summary."
  fi
  exit 0
}

# Each library of a repository has a comment of its own.
folder=$(sha256sum <<< "$LIBRARY" | cut -c 1-16)
ending="<!-- proofgraph library $folder -->"
{
  cat "$REPORTS/report.md"
  printf '\n[The whole report](%s)\n\n%s\n' \
    "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" "$ending"
} > "$REPORTS/comment.md"

# A person's token has a login. A workflow's or an app's may not ask, and comments as a bot.
if ! login=$(gh api user 2> "$errors" | jq -r .login); then
  [[ $(< "$errors") == *"(HTTP 403)"* ]] || give_up
  login=""
fi
# A comment from before libraries were named is taken over.
id=$(gh api --paginate "$issues/$number/comments" 2> "$errors" |
  jq -rs --arg login "$login" --arg ending "$ending" '
    add | map(select(
      (.user.login == $login or .user.type == "Bot")
      and (.body | startswith("<!-- proofgraph -->"))
      and ([.body | scan("\n<!-- proofgraph library [0-9a-f]+ -->\\s*$")] | all(contains($ending)))))
    | last.id // ""') || give_up
if [[ -n $id ]]; then
  request=(-X PATCH "$issues/comments/$id")
else
  request=(-X POST "$issues/$number/comments")
fi
gh api "${request[@]}" -F body=@"$REPORTS/comment.md" > /dev/null 2> "$errors" || give_up

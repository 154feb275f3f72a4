#!/usr/bin/env python3
"""Serves `proofgraph prove --with` and `review --with` from an OpenAI-compatible chat endpoint.

It reads one task as JSON and prints the model's reply. Set OPENAI_BASE_URL (up to and with `/v1`),
OPENAI_MODEL and, if the endpoint wants one, OPENAI_API_KEY. A failure is one line on standard
error, which proofgraph shows.
"""

import http.client
import json
import os
import re
import sys
import time
import urllib.error
import urllib.request
from typing import Any, NoReturn

Messages = list[dict[str, str]]

WANTED = {
    "proof": "the tactics that replace `sorry` and close the goal",
    "claim": "the proposition that replaces `unstated%` and says just what the prose says",
    "signature": "the binders and claim that replace `: unstated%`, such as `(n : Nat) : 0 ≤ n`",
    "definition": "what replaces `: Prop := unstated%`, such as `(n : Nat) : Prop := n % 2 = 0`",
}
# The seconds to wait before each further try, unless the server names a time.
PAUSES = [1, 3, 10, 30]
LONGEST_PAUSE = 120


def conversation(task: dict[str, Any]) -> Messages:
    """The task, then each earlier reply with what Lean made of it."""
    attempts = task.pop("attempts", [])
    rules = task.pop("instructions", None) or (
        f"You fill one hole of a Lean 4 file. Answer with one code block: "
        f"{WANTED[task['hole']['takes']]}. Use only what the file imports. "
        "No sorry, native_decide, set_option, strings or search tactics."
    )
    messages = [
        {"role": "system", "content": rules},
        {"role": "user", "content": json.dumps(task, ensure_ascii=False, indent=1)},
    ]
    for attempt in attempts:
        messages.append({"role": "assistant", "content": f"```lean\n{attempt['lean']}\n```"})
        messages.append({"role": "user", "content": f"That was refused: {attempt['error']}"})
    return messages


def fail(why: str) -> NoReturn:
    """Ends with one line, without the key, which some servers quote."""
    if key := os.environ.get("OPENAI_API_KEY"):
        why = why.replace(key, "[the key]")
    sys.exit(" ".join(why.split())[:1000])


def setting(name: str) -> str:
    """A variable of the environment that has to be there."""
    return os.environ.get(name) or fail(f"set {name}")


def post(messages: Messages) -> bytes:
    """The endpoint's answer. It tries again while the server is busy, faulty or out of reach."""
    url = setting("OPENAI_BASE_URL").rstrip("/") + "/chat/completions"
    body = json.dumps({"model": setting("OPENAI_MODEL"), "messages": messages}).encode()
    request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
    if key := os.environ.get("OPENAI_API_KEY"):
        request.add_unredirected_header("Authorization", f"Bearer {key.strip()}")
    pauses = iter(PAUSES)
    while True:
        named = ""
        try:
            with urllib.request.urlopen(request) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as error:
            why = f"the endpoint answered {error.code}: {error.read().decode(errors='replace')}"
            named = error.headers.get("Retry-After", "")
            if error.code < 500 and error.code not in (408, 429):
                fail(why)
        except (OSError, http.client.HTTPException) as error:
            why = f"no answer from the endpoint: {error}"
        pause = next(pauses, None) or fail(why)
        time.sleep(min(int(named), LONGEST_PAUSE) if named.isdecimal() else pause)


def reply(answer: bytes) -> str:
    """The text of an answer, which has to be whole."""
    try:
        choice = json.loads(answer)["choices"][0]
        if (reason := choice.get("finish_reason")) in ("length", "content_filter"):
            fail(f"the model's reply was cut short ({reason})")
        content = choice["message"]["content"] or ""
        if isinstance(content, str):
            return content
        return "".join(part["text"] for part in content if part["type"] == "text")
    except (ValueError, LookupError, TypeError, AttributeError):
        fail(f"the endpoint's answer has no reply in it: {answer.decode(errors='replace')}")


def verdict(text: str) -> str:
    """The JSON object in a reply. With drafts of other verdicts beside it, none can be trusted."""
    named = set(re.findall(r'"verdict"\s*:\s*"([^"]*)"', text))
    if len(named) > 1:
        fail(f"the model's reply has several verdicts: {', '.join(sorted(named))}")
    found = re.search(r'\{\s*"(?:verdict|why|answers)".*\}', text, re.DOTALL)
    return found[0] if found else text


def main() -> None:
    """Answers the task on standard input."""
    task = json.load(sys.stdin.buffer)
    # What a reasoning model thought on the way is no part of its reply.
    text = reply(post(conversation(task))).rpartition("</think>")[2]
    if task["action"] == "compare":
        text = verdict(text)
    elif task["action"] != "describe":
        text = [text, *re.findall(r"```[^\n]*\n(.*?)```", text, re.DOTALL)][-1]
    sys.stdout.buffer.write(text.encode())


if __name__ == "__main__":
    main()

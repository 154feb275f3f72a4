// The review page: fetching its cards, the keyboard, and sending verdicts. The server records a
// verdict only if the pairing is still what its card showed. A card that changes while the page is
// open is replaced, and takes no verdict until the reviewer has been told.

(() => {
  /** @typedef {{name: string, seen: string[], html: string}} Sent */
  /** @typedef {{summary: string, cards: Sent[], chips: Record<string, string>}} Queue */
  /** @typedef {{name: string, seen: string[], element: HTMLElement, isOwn: boolean, decided: number}} Card */
  /** @typedef {"waiting" | "changed" | "busy" | "done"} State */

  /**
   * @template {HTMLElement} T
   * @param {ParentNode} parent
   * @param {string} selector
   * @param {new () => T} type
   */
  function part(parent, selector, type) {
    const found = parent.querySelector(selector);
    if (found instanceof type) return found;
    throw new Error(`the page has no ${selector}`);
  }

  const name = part(document, "#Name", HTMLInputElement);
  const reviewer = part(document, "#Reviewer", HTMLSelectElement);
  const again = part(document, "#Again", HTMLInputElement);
  const trouble = part(document, "#Trouble", HTMLElement);
  const list = part(document, "#Cards", HTMLElement);
  /** @type {Card[]} */
  const cards = [];
  /** @type {Card | undefined} */
  let current;

  /**
   * Reads a setting that all tabs share, after storing `value` if there is one.
   * @param {string} key
   * @param {string} [value]
   */
  function stored(key, value) {
    try {
      if (value) localStorage.setItem(`proofgraph-${key}`, value);
      return localStorage.getItem(`proofgraph-${key}`) ?? "";
    } catch {
      return value ?? "";
    }
  }

  // The key comes in the address that `serve` prints. A fragment is never sent to any server.
  const given = stored("key", new URLSearchParams(location.hash.slice(1)).get("key") ?? "");

  /**
   * @param {string} path
   * @param {object} fields
   */
  async function post(path, fields) {
    const signoff = { by: name.value, reviewer: reviewer.value };
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ key: stored("key") || given, ...signoff, ...fields }),
    });
    const answer = await response.json();
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  /** @param {unknown} error */
  function explain(error) {
    if (error instanceof TypeError) return "The server has stopped.";
    return error instanceof Error ? error.message : String(error);
  }

  /**
   * @param {Card} card
   * @param {State} state
   */
  function tell(card, state, words = "", isRefusal = false) {
    card.element.dataset.state = state;
    const outcome = part(card.element, ".outcome", HTMLElement);
    outcome.textContent = words;
    outcome.classList.toggle("refused", isRefusal);
  }

  /** @param {Card | undefined} card */
  function select(card, scrolls = true) {
    if (!card) return;
    current?.element.classList.remove("current");
    current = card;
    card.element.classList.add("current");
    if (!scrolls) return;
    card.element.focus({ preventScroll: true });
    card.element.scrollIntoView();
  }

  /**
   * @param {Card} card
   * @param {boolean} accepts
   */
  async function decide(card, accepts) {
    const state = card.element.dataset.state;
    if (state === "busy") return;
    const boxes = [...card.element.querySelectorAll(accepts ? ".doubt input" : ".reason")];
    const inputs = boxes.filter((box) => box instanceof HTMLInputElement);
    const empty = [name, ...inputs].find((input) => !input.value.trim());
    // Whatever the reviewer types next has to go into a box, or its letters would be commands.
    (empty ?? inputs[0])?.focus();
    if (state === "changed") return tell(card, "waiting", "It has changed. Read it, then decide.");
    if (empty) return;
    const answers = Object.fromEntries(inputs.map((input) => [input.dataset.code, input.value]));
    const verdict = accepts ? { accept: answers } : { reject: inputs[0]?.value };
    tell(card, "busy", "Recording…");
    const later = cards.slice(cards.indexOf(card));
    select(
      later.find((other) => /waiting|changed/.test(other.element.dataset.state ?? "")) ?? card,
    );
    try {
      await post("review/rule", { ruling: { name: card.name, seen: card.seen, verdict } });
      card.isOwn = !accepts;
      tell(card, "done", accepts ? "Accepted." : "Rejected.");
      trouble.textContent = "";
    } catch (error) {
      tell(card, "waiting", explain(error), true);
      trouble.textContent = `Not recorded: ${explain(error)}`;
    }
    card.decided = asked;
    refresh();
  }

  /**
   * Gives a card the server's latest HTML, and keeps what has been typed into it.
   * @param {Card} card
   * @param {Sent} sent
   */
  function fill(card, { seen, html }) {
    const holder = Object.assign(document.createElement("template"), { innerHTML: html });
    const element = part(holder.content, ".pairing", HTMLElement);
    for (const old of card.element.querySelectorAll("input")) {
      const same = twin(element, old);
      if (same) same.value = old.value;
    }
    element.dataset.name = card.name;
    element.addEventListener("focusin", () => select(card, false));
    part(element, ".accept", HTMLElement).addEventListener("click", () => decide(card, true));
    part(element, ".reject", HTMLElement).addEventListener("click", () => decide(card, false));
    const box = [...card.element.querySelectorAll("input")].find((old) => old.matches(":focus"));
    card.element.replaceWith(element);
    Object.assign(card, { element, seen });
    if (card === current) select(card, false);
    // The rest of a sentence must be taken neither for commands nor for an answer that accepts.
    const reason = part(element, ".reason", HTMLInputElement);
    if (box) (twin(element, box) ?? reason).focus({ preventScroll: true });
  }

  /**
   * The box of a card that has the same job as one of its earlier form.
   * @param {HTMLElement} element
   * @param {HTMLInputElement} old
   */
  function twin(element, old) {
    const boxes = [...element.querySelectorAll("input")];
    return boxes.find((box) => box.dataset.code === old.dataset.code);
  }

  function isTyping() {
    return Boolean(document.activeElement?.matches("input:not([type=checkbox]), select"));
  }

  /**
   * @param {Queue} queue
   * @param {number} age How many refreshes had been asked for when this one was fetched.
   */
  function show({ summary, cards: sent, chips }, age) {
    part(document, "#Summary", HTMLElement).textContent = summary;
    const unplaced = new Map(sent.map((one) => [one.name, one]));
    for (const card of cards) {
      const now = unplaced.get(card.name);
      const state = card.element.dataset.state;
      unplaced.delete(card.name);
      if (state === "busy" || card.decided >= age) continue;
      if (!now) {
        if (state !== "done") tell(card, "done", "It no longer waits.");
      } else if (now.seen.some((hash) => !card.seen.includes(hash))) {
        fill(card, now);
        if (card.isOwn && card.element.querySelector(".rejected")) tell(card, "done", "Rejected.");
        else tell(card, "changed", "This changed while the page was open.");
        card.isOwn = false;
      } else if (state === "done" && !card.element.querySelector(".rejected")) {
        tell(card, "waiting");
      }
      part(card.element, ".status", HTMLElement).innerHTML = chips[card.name] ?? "";
    }
    for (const one of unplaced.values()) {
      const element = list.appendChild(document.createElement("div"));
      const card = { name: one.name, seen: one.seen, element, isOwn: false, decided: 0 };
      cards.push(card);
      fill(card, one);
      tell(card, "waiting");
    }
    if (!current) select(cards[0], false);
  }

  let asked = 0;
  let isFetching = false;

  /** Fetches the cards. They are fetched again if a verdict or an edit came meanwhile. */
  async function refresh() {
    asked += 1;
    if (isFetching) return;
    isFetching = true;
    for (let answered = 0; answered !== asked; ) {
      answered = asked;
      try {
        const known = cards.map((card) => card.name);
        const queue = await post("review/queue", { again: again.checked, known });
        show(queue, answered);
        if (!trouble.textContent?.startsWith("Not recorded")) trouble.textContent = "";
      } catch (error) {
        trouble.textContent = explain(error);
      }
    }
    isFetching = false;
  }

  /** Refreshes whenever the server has checked the library again. */
  async function follow(known = "") {
    let version = known;
    try {
      const address = part(document, "#Review", HTMLElement).dataset.state ?? "";
      const text = await (await fetch(address, { cache: "no-store" })).text();
      version = text.split("\n")[0] ?? "";
      if (version !== known) refresh();
    } catch (error) {
      trouble.textContent = explain(error);
    }
    setTimeout(follow, 500, version);
  }

  /** Until this time, an `a` is taken for a letter of some words that are typed outside a box. */
  let wordsUntil = 0;

  /** @param {KeyboardEvent} event */
  function press(event) {
    const { key, target } = event;
    if (!current || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (!(target instanceof HTMLElement) || target.closest(".search")) return;
    if (isTyping()) {
      const isOnCard = current.element.contains(target);
      if (key === "Enter" && isOnCard) decide(current, !target.matches(".reason"));
      else if (key === "Enter" || key === "Escape") select(current);
      else return;
    } else if (key === "j" || key === "k") {
      select(cards[cards.indexOf(current) + (key === "j" ? 1 : -1)]);
    } else if (key === "d") {
      const all = [...current.element.querySelectorAll("details")];
      const opens = all.some((details) => !details.open);
      for (const details of all) details.open = opens || details.matches(".due");
    } else if (key === "a" || key === "r") {
      // A key that is held down must not run through cards that nobody has read.
      const button = part(current.element, key === "a" ? ".accept" : ".reject", HTMLElement);
      if (!event.repeat && (key === "r" || event.timeStamp > wordsUntil)) button.click();
    } else {
      if (key.length === 1) wordsUntil = event.timeStamp + 1500;
      return;
    }
    event.preventDefault();
  }

  history.replaceState(null, "", location.pathname);
  name.value = stored("name");
  reviewer.value = stored("reviewer") || "person";
  for (const input of [name, reviewer, again]) {
    input.addEventListener("change", () => {
      stored("name", name.value);
      stored("reviewer", reviewer.value);
      refresh();
    });
  }
  document.addEventListener("keydown", press);
  follow();
})();

// Under `serve`: reloading when the library has been checked again, at the same place and with the
// same folds open, and showing the server's notice.

(() => {
  const { state: address, version } = document.documentElement.dataset;
  if (!address) return;
  const { element } = window.proofgraph;
  const STORED = "proofgraph-kept";

  /** Each fold, by a name that an edit elsewhere on the page leaves as it is. */
  function folds() {
    /** @type {Map<string, HTMLDetailsElement>} */
    const named = new Map();
    for (const fold of document.querySelectorAll("details")) {
      let name = `${fold.closest("[id]")?.id} ${fold.className}`;
      while (named.has(name)) name += "+";
      named.set(name, fold);
    }
    return named;
  }

  /**
   * @param {Map<string, boolean>} written whether each fold was open when the page came
   * @returns {Kept}
   */
  function place(written) {
    const turned = [...folds()].filter(([name, fold]) => fold.open !== written.get(name));
    const anchors = [...document.querySelectorAll("main [id]")].filter((it) =>
      it.checkVisibility(),
    );
    const tops = anchors.map((it) => ({ id: it.id, top: it.getBoundingClientRect().top }));
    const [nearest] = tops.sort((a, b) => Math.abs(a.top) - Math.abs(b.top));
    return {
      folds: Object.fromEntries(turned.map(([name, fold]) => [name, fold.open])),
      anchor: nearest && scrollY > 0 ? [nearest.id, nearest.top] : undefined,
      scroll: scrollY,
    };
  }

  /** @param {Kept} kept */
  function returnTo({ anchor, scroll }) {
    const found = anchor && document.getElementById(anchor[0]);
    if (found) scrollBy(0, found.getBoundingClientRect().top - anchor[1]);
    else scrollTo(0, scroll);
  }

  /**
   * Takes what the last page kept, after storing `kept` if it is given. Browsers may forbid both.
   * @param {Kept} [kept]
   * @returns {Kept | undefined}
   */
  function exchange(kept) {
    try {
      const earlier = sessionStorage.getItem(STORED);
      sessionStorage.setItem(STORED, kept ? JSON.stringify(kept) : "");
      return earlier ? JSON.parse(earlier) : undefined;
    } catch {
      return undefined;
    }
  }

  const kept = exchange();
  window.proofgraph.kept = kept;

  document.addEventListener("DOMContentLoaded", () => {
    const [headline, lines] = [element("summary", ""), element("pre", "")];
    const notice = Object.assign(element("details", ""), {
      id: "Notice",
      open: true,
      hidden: true,
    });
    notice.ariaLive = "polite";
    notice.append(headline, lines);
    document.body.append(notice);
    /** @param {string[]} words */
    const tell = ([first = "", ...rest]) => {
      if (headline.textContent !== first) headline.textContent = first;
      if (lines.textContent !== rest.join("\n")) lines.textContent = rest.join("\n");
      notice.hidden = !first;
    };

    const written = new Map([...folds()].map(([name, fold]) => [name, fold.open]));
    if (kept) {
      for (const [name, fold] of folds()) fold.open = kept.folds[name] ?? fold.open;
      returnTo(kept);
      addEventListener("load", async () => {
        await document.fonts.ready;
        returnTo(kept);
        history.scrollRestoration = "auto";
      });
    }
    const reload = () => {
      // A page that is missing for a while passes on the place of the page that it stands for.
      const detail = (document.querySelector(".missing") && kept) || place(written);
      document.dispatchEvent(new CustomEvent("keep", { detail }));
      exchange(detail);
      history.scrollRestoration = "manual";
      location.reload();
    };
    const ask = async () => {
      try {
        const response = await fetch(address, { cache: "no-store" });
        const [latest, ...words] = (await response.text()).split("\n");
        if (latest !== version) return reload();
        tell(words);
      } catch {
        tell(["The server has stopped."]);
      }
      setTimeout(ask, 500);
    };
    ask();
  });
})();

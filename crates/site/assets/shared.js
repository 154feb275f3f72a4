// What the site's other scripts share. They all end up in one file, and every page can be read
// without it.

window.proofgraph = {
  base: document.documentElement.dataset.root ?? "",

  element(tag, text, className = "") {
    return Object.assign(document.createElement(tag), { textContent: text, className });
  },

  async load(path) {
    const src = window.proofgraph.base + path;
    if (location.protocol !== "file:") {
      // The server is asked whether the browser's copy is still good, since the library may have changed.
      const response = await fetch(src, { cache: "no-cache" });
      if (!response.ok) throw new Error(`${src}: ${response.status}`);
      const text = await response.text();
      return JSON.parse(text.slice(text.indexOf("\n")));
    }
    return new Promise((resolve, onerror) => {
      const onload = () => resolve(window.proofgraph.loaded);
      document.head.append(
        Object.assign(document.createElement("script"), { src, onload, onerror }),
      );
    });
  },
};

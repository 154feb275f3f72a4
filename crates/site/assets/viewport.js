// Zooming and panning the graph. The window really scrolls, so the keyboard, touch and scroll bars
// work as they do anywhere. Half a window of room is left on each side of the graph, which puts the
// graph's point (0, 0) in the middle of the window when it is not scrolled.

window.proofgraph.viewport = (map, world) => {
  const [LEAST, MOST] = [0.01, 2];
  /** Below this zoom, boxes show only their signs. */
  const FAR = 0.48;
  let scale = 1;

  /** @returns {Camera} */
  const camera = () => ({ scale, x: map.scrollLeft / scale, y: map.scrollTop / scale });

  /** @param {Camera} to */
  function moveTo(to) {
    scale = Math.min(MOST, Math.max(LEAST, to.scale));
    const [width, height] = [map.clientWidth, map.clientHeight];
    world.style.transform = `translate(${width / 2}px, ${height / 2}px) scale(${scale})`;
    world.classList.toggle("far", scale < FAR);
    Object.assign(world.parentElement?.style ?? {}, {
      width: `${world.offsetWidth * scale + width}px`,
      height: `${world.offsetHeight * scale + height}px`,
    });
    for (const layer of world.querySelectorAll(":scope > svg")) {
      layer.setAttribute("stroke-width", String(Math.max(2, 1.2 / scale)));
    }
    map.scrollTo(to.x * scale, to.y * scale);
  }

  /**
   * @param {number} factor
   * @param {{clientX: number, clientY: number}} [fixed] the point that stays, if not the middle
   */
  function zoom(factor, fixed) {
    const [{ x, y }, { left, top }] = [camera(), map.getBoundingClientRect()];
    const next = Math.min(MOST, Math.max(LEAST, scale * factor));
    const shift = 1 / scale - 1 / next;
    const across = fixed ? fixed.clientX - left - map.clientWidth / 2 : 0;
    const down = fixed ? fixed.clientY - top - map.clientHeight / 2 : 0;
    moveTo({ scale: next, x: x + across * shift, y: y + down * shift });
  }

  /** @param {Area} area */
  const scaleFor = ({ width, height }) =>
    Math.min(1, (map.clientWidth - 24) / width, (map.clientHeight - 24) / height);

  /** @type {Viewport["show"]} */
  function show(area, least = LEAST) {
    const next = Math.max(least, scaleFor(area));
    const across = world.matches(".sideways") ? map.clientWidth / next : area.width;
    const down = world.matches(".sideways") ? area.height : map.clientHeight / next;
    const [width, height] = [Math.min(area.width, across), Math.min(area.height, down)];
    moveTo({ scale: next, x: area.x + width / 2, y: area.y + height / 2 });
  }

  /** @type {Viewport["areaOf"]} */
  function areaOf(element) {
    const [own, all] = [element.getBoundingClientRect(), world.getBoundingClientRect()];
    const [x, y] = [(own.x - all.x) / scale, (own.y - all.y) / scale];
    return { x, y, width: own.width / scale, height: own.height / scale };
  }

  /** @param {WheelEvent} event */
  function turnWheel(event) {
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
    event.preventDefault();
    // A pinch on a touchpad comes as small turns with the control key.
    const turn = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    zoom(Math.exp(-Math.max(-150, Math.min(150, turn)) / 500), event);
  }

  /** @param {MouseEvent} start */
  function drag(start) {
    const isOnScrollBar = start.target === map;
    if (start.button !== 0 || isOnScrollBar) return;
    const [left, top, stop] = [map.scrollLeft, map.scrollTop, new AbortController()];
    /** @param {MouseEvent} event */
    const move = (event) => {
      const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (Math.hypot(across, down) > 4) map.classList.add("dragged");
      if (map.matches(".dragged")) map.scrollTo(left - across, top - down);
    };
    const end = () => {
      stop.abort();
      setTimeout(() => map.classList.remove("dragged"));
    };
    addEventListener("mousemove", move, { signal: stop.signal });
    addEventListener("mouseup", end, { signal: stop.signal });
  }

  let span = 0;
  /** @param {TouchEvent} event */
  function pinch(event) {
    const [a, b] = [event.touches[0], event.touches[1]];
    if (!a || !b) return;
    if (event.cancelable) event.preventDefault();
    const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    const middle = { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 };
    if (event.type === "touchmove" && span > 0) zoom(now / span, middle);
    span = now;
  }

  /**
   * The click that ends a drag chooses nothing.
   * @param {Event} event
   */
  function swallow(event) {
    if (!map.matches(".dragged")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  map.addEventListener("wheel", turnWheel, { passive: false });
  map.addEventListener("mousedown", drag);
  map.addEventListener("dragstart", (event) => event.preventDefault());
  map.addEventListener("click", swallow, { capture: true });
  map.addEventListener("touchstart", pinch, { passive: false });
  map.addEventListener("touchmove", pinch, { passive: false });
  new ResizeObserver(() => requestAnimationFrame(() => moveTo(camera()))).observe(map);
  return { camera, moveTo, zoom, scaleFor, show, areaOf };
};

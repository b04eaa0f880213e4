// Turns the mouse, fingers and keys into a view's pan(x, y), zoom(factor, spot) and click(spot).

const CLICK_TRAVEL = 6; // pixels
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function attachGestures(svg, view) {
  const pointers = new Map();
  const spot = (event) => {
    const box = svg.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  };
  const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  let travel = 0;
  svg.onmousedown = (event) => {
    // Only Tab gives it the focus, so that after a click the arrows still step.
    event.preventDefault();
    document.activeElement.blur();
    focus();
  };
  svg.onpointerdown = (event) => {
    if (event.button || event.ctrlKey) return;
    svg.setPointerCapture(event.pointerId);
    travel = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, spot(event));
  };
  svg.onpointermove = (event) => {
    const [before, now] = [pointers.get(event.pointerId), spot(event)];
    if (!before) return;
    pointers.set(event.pointerId, now);
    if ((travel += apart(before, now)) < CLICK_TRAVEL) return;
    const other = [...pointers.values()].find((place) => place !== now);
    const scrolls = event.pointerType === "touch" && !other && pageScrolls();
    view.pan((before.x - now.x) / pointers.size, scrolls ? 0 : (before.y - now.y) / pointers.size);
    if (other) view.zoom(apart(now, other) / apart(before, other) || 1, now);
  };
  svg.onpointercancel = (event) => pointers.delete(event.pointerId);
  svg.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travel < CLICK_TRAVEL) view.click?.(spot(event));
  };
  const wheel = (event) => {
    if (pageScrolls() && !event.ctrlKey) return;
    event.preventDefault();
    view.zoom(Math.exp(-clamp(event.deltaY, -120, 120) / 400), spot(event));
  };
  svg.addEventListener("wheel", wheel, { passive: false });
  // Two fingers are always for the view, even where one would scroll the page.
  const pinch = (event) => event.touches.length > 1 && event.cancelable && event.preventDefault();
  svg.addEventListener("touchmove", pinch, { passive: false });
  svg.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !onViewKey(view, event)) return;
    event.preventDefault();
    event.stopPropagation();
  };
}

function onViewKey(view, { key, shiftKey }) {
  const factor = { "+": 1.3, "=": 1.3, "-": 1 / 1.3 }[key];
  if (!shiftKey && view.onKey?.(key)) return true;
  if (factor) view.zoom(factor);
  else if (key in ARROWS) view.pan(...ARROWS[key].map((way) => 60 * way));
  return factor || key in ARROWS;
}

function pageScrolls() {
  return document.documentElement.scrollHeight > innerHeight + 1;
}

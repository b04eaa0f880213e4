// Draws the part of the tree that is in view, and lets it be moved, zoomed and clicked.

const READABLE = 0.95; // the least zoom at which the view follows the search
const LEGIBLE = 0.42; // the least at which labels are drawn
const LARGEST_SAVED = 8000; // pixels, each way

// Path data for each kind of node, so that color is never the only clue.
function outline(kind, x, y, width) {
  const [w, h] = [width / 2, HEIGHT / 2];
  if (kind === "pruned") return `M${x - 4.5} ${y - 12}l9 9m0-9l-9 9`;
  if (kind === "dead") return `M${x - w} ${y - h}h${width}v${HEIGHT}h${-width}z`;
  if (kind === "solution") {
    return `M${x - w} ${y}l12 ${-h - 2}H${x + w - 12}L${x + w} ${y}l-12 ${h + 2}H${x - w + 12}z`;
  }
  if (kind.startsWith("fold")) return `M${x} ${y + h}l15 27h-30z`;
  const arc = `a${h} ${h} 0 0 1 0`;
  return `M${x - w + h} ${y - h}H${x + w - h}${arc} ${HEIGHT}H${x - w + h}${arc} ${-HEIGHT}z`;
}

function compact(count) {
  return count.toLocaleString("en-US", { notation: "compact", maximumFractionDigits: 0 });
}

class Tree {
  constructor(trace, svg, goTo) {
    Object.assign(this, { trace, svg, goTo, layout: new Layout(trace), mode: "follow" });
    this.view = { x: 0, y: 0, zoom: 1 }; // x and y are the top left corner, in the tree's units
    this.cursor = null; // the node that the keyboard has reached
    attachGestures(svg, this);
    svg.onblur = () => this.point(null);
    svg.onfocus = () => this.point(this.focus);
    new ResizeObserver(() => this.step === undefined || this.render(true)).observe(svg);
  }

  // The node to keep in view.
  get focus() {
    return this.cursor ?? this.trace.steps.node[this.step];
  }

  show(step = this.step) {
    this.step = step;
    this.layout.arrange(step);
    if (this.cursor !== null) this.cursor = this.trace.steps.node[step];
    this.render(true);
  }

  // Far out, only the width keeps shrinking, or a wide tree would flatten to a line.
  get zoomY() {
    const { top, bottom } = this.layout.box;
    return Math.max(this.view.zoom, Math.min(LEGIBLE, this.svg.clientHeight / (bottom - top)));
  }

  aim(width, height) {
    const { layout, view } = this;
    const { left, right, top, bottom } = layout.box;
    const scale = Math.max(1, rem() / 16);
    const whole = Math.min(1.35 * scale, width / (right - left), height / (bottom - top));
    view.zoom = this.mode === "fit" ? whole : Math.max(whole, READABLE * scale);
    const node = this.focus;
    const [across, down] = [width / view.zoom, height / this.zoomY];
    // The view moves only when the current node nears its edge.
    const track = (now, at, size, least, most) => {
      const near = Math.min(Math.max(now, at - 0.75 * size), at - 0.25 * size);
      return Math.max(least, Math.min(near, most - size));
    };
    const fits = across >= right - left - 1;
    view.x = fits ? (left + right - across) / 2 : track(view.x, layout.x[node], across, left, right);
    view.y = track(Infinity, layout.depth[node] * LEVEL - 0.4 * down, down, top, bottom);
  }

  // After a pan or a zoom by hand, the view moves no more than it must.
  catchUp(width, height) {
    const { layout, view, focus } = this;
    const [across, down] = [width / view.zoom, height / this.zoomY];
    const side = Math.min(layout.widths[focus] / 2 + 30, across / 2);
    const edge = Math.min(FORK, down / 2);
    const [x, y] = [layout.x[focus], layout.depth[focus] * LEVEL];
    view.x = clamp(view.x, x + side - across, x - side);
    view.y = clamp(view.y, y + edge - down, y - edge);
  }

  render(catchesUp = false) {
    const { width, height } = this.svg.getBoundingClientRect();
    if (!width || !height) return;
    if (this.mode !== "free") this.aim(width, height);
    else if (catchesUp) this.catchUp(width, height);
    const { x, y, zoom } = this.view;
    const window = { left: x, right: x + width / zoom, top: y, bottom: y + height / this.zoomY };
    const scene = this.draw(window, zoom, zoom >= LEGIBLE);
    scene.setAttribute("transform", `scale(${zoom} ${this.zoomY}) translate(${-x} ${-y})`);
    this.svg.replaceChildren(scene);
    byId("fit").textContent = this.mode === "follow" ? "Fit" : "Follow";
  }

  draw(window, zoom, labeled) {
    const { trace, layout, step } = this;
    const layers = ["faint", "edge", "thread", "halo", "fold", "fold-good", "fold-plain"];
    const kinds = ["untried", "pruned", "branch", "repeat", "open", "dead", "solution", "cursor"];
    const paths = Object.fromEntries([...layers, ...kinds].map((name) => [name, ""]));
    const texts = graphic("g", {});
    const drawnAt = []; // by level: of nodes that share a pixel or two, one is enough
    const frames = new Set(trace.stack(step));
    for (const node of layout.nodes) {
      const [x, y, width] = [layout.x[node], layout.depth[node] * LEVEL, layout.widths[node]];
      const from = node ? layout.x[trace.parent[node]] : x;
      if (y < window.top - LEVEL || y - LEVEL > window.bottom) continue;
      if (Math.max(x + width, from) < window.left || Math.min(x - width, from) > window.right) continue;
      const inView = x + width > window.left && x - width < window.right;
      const kind = trace.kind(node, step);
      const crowded = x - drawnAt[layout.depth[node]] < (inView ? 2 : 200) / zoom;
      if (crowded && !layout.onPath.has(node) && !(inView && kind === "solution")) continue;
      drawnAt[layout.depth[node]] = x;
      if (node) {
        const faint = kind === "untried" || kind === "pruned";
        const layer = frames.has(node) ? "thread" : faint ? "faint" : "edge";
        const end = y - (kind === "pruned" ? 15 : HEIGHT / 2);
        paths[layer] += `M${from} ${y - LEVEL + HEIGHT / 2}V${y - LEVEL + FORK}H${x}V${end}`;
      }
      if (!inView) continue;
      paths[kind === "branch" && frames.has(node) ? "open" : kind] += outline(kind, x, y, width);
      const around = `M${x - width / 2 - 2} ${y - 16}h${width + 4}v32h${-width - 4}z`;
      if (node === trace.steps.node[step]) paths.halo = around;
      if (node === this.cursor) paths.cursor = around;
      if (layout.folded[node]) paths[this.foldOf(node)] += outline("fold", x, y, width);
      if (labeled) texts.append(...this.labels(node, kind, x, y, frames.has(node)));
    }
    const scene = graphic("g", { class: zoom < LEGIBLE ? "nodes far" : "nodes" });
    for (const [name, d] of Object.entries(paths)) scene.append(graphic("path", { class: name, d }));
    scene.append(texts);
    return scene;
  }

  foldOf(node) {
    if (this.trace.solutionsBelow[node]) return "fold-good";
    return this.trace.isCalls || !this.trace.isFinished(node) ? "fold-plain" : "fold";
  }

  *labels(node, kind, x, y, open) {
    const { trace, layout } = this;
    const style = kind === "branch" && open ? "open" : kind;
    const place = { x, y: y + (kind === "pruned" ? 12 : 4.5) };
    if (layout.run[node] > 1) {
      const count = `${kind === "untried" ? "+" : "×"}${compact(layout.run[node])}`;
      yield graphic("text", { ...place, class: `on-${kind}`, "data-run": node }, count);
      return;
    }
    const text = layout.text(node);
    const label = graphic("text", { ...place, class: `on-${style}`, "data-node": node }, text);
    label.append(graphic("title", {}, `${trace.label(node)}\n${trace.state(node)}`));
    yield label;
    const verdict = trace.verdictStep[node];
    if (layout.folded[node]) {
      const count = trace.solutionsBelow[node] || trace.below[node];
      yield graphic("text", { x, y: y + 36, class: "size", "data-fold": node }, count ? compact(count) : "");
    } else if (layout.opened.has(node) || layout.spread.has(node)) {
      yield graphic("text", { x, y: y + 40, class: "refold", "data-refold": node }, "▲");
    }
    if (verdict <= this.step && !layout.folded[node] && layout.result(node)) {
      yield graphic("text", { x, y: y + 26, class: "result" }, layout.result(node));
    }
  }

  // A drag stops while some of the tree is still in view.
  pan(x, y) {
    const { view, svg } = this;
    const { left, right, top, bottom } = this.layout.box;
    const [across, down] = [svg.clientWidth / view.zoom, svg.clientHeight / this.zoomY];
    view.x = clamp(view.x + x / view.zoom, left - across / 2, right - across / 2);
    view.y = clamp(view.y + y / this.zoomY, top - down / 2, bottom - down / 2);
    this.mode = "free";
    this.render();
  }

  // With no spot to zoom at, the current node keeps its place.
  zoom(factor, spot) {
    const { view } = this;
    const { x, y } = spot ?? this.spotOf(this.focus);
    const zoom = clamp(view.zoom * factor, 1e-5, 4);
    view.x += x / view.zoom - x / zoom;
    view.y += y / this.zoomY;
    view.zoom = zoom;
    view.y -= y / this.zoomY;
    this.mode = "free";
    this.render(!spot);
  }

  spotOf(node) {
    const { layout, view } = this;
    return { x: (layout.x[node] - view.x) * view.zoom, y: (layout.depth[node] * LEVEL - view.y) * this.zoomY };
  }

  click(spot) {
    const { layout, view } = this;
    const [x, y] = [view.x + spot.x / view.zoom, view.y + spot.y / this.zoomY];
    const level = Math.floor((y + 20) / LEVEL);
    const miss = (node) => Math.abs(layout.x[node] - x) - layout.widths[node] / 2;
    const [node] = this.onLevel(level).sort((a, b) => miss(a) - miss(b));
    if (node === undefined || miss(node) > 4 / view.zoom) return;
    const isBelow = y - level * LEVEL > HEIGHT / 2;
    if (!((isBelow || layout.run[node] > 1) && this.toggle(node))) this.visit(node);
  }

  onLevel(level) {
    return this.layout.nodes.filter((node) => this.layout.depth[node] === level);
  }

  // Opens a triangle or a run, or folds again what was opened. Returns whether there was one.
  toggle(node) {
    const { layout } = this;
    if (layout.run[node] > 1) layout.spread.add(this.trace.parent[node]);
    else if (layout.folded[node]) layout.opened.add(node);
    else if (!layout.opened.delete(node) && !layout.spread.delete(node)) return false;
    const before = layout.x[node];
    layout.arrange(this.step);
    this.view.x += layout.x[node] - before; // so that it stays under the pointer
    this.render(true);
    return true;
  }

  visit(node) {
    const { trace } = this;
    const solved = trace.kind(node, trace.length - 1) === "solution";
    if (trace.isTried(node)) this.goTo(solved ? trace.verdictStep[node] : trace.firstStep[node]);
  }

  // With the focus, the arrows move a cursor from node to node.
  onKey(key) {
    const { layout, trace, focus } = this;
    const beside = this.onLevel(layout.depth[focus]);
    const next = {
      ArrowLeft: beside[beside.indexOf(focus) - 1],
      ArrowRight: beside[beside.indexOf(focus) + 1],
      ArrowUp: focus ? trace.parent[focus] : undefined,
      ArrowDown: layout.nodes.find((node) => trace.parent[node] === focus),
    };
    if (key === "Enter") this.visit(focus);
    else if (key === " ") this.toggle(focus);
    else if (key in next) this.point(next[key] ?? focus);
    else return false;
    return true;
  }

  point(node) {
    this.cursor = node;
    if (node !== null) byId("spoken").textContent = this.trace.label(node);
    this.render(true);
  }

  get isTooLargeToSave() {
    const { left, right, top, bottom } = this.layout.box;
    return Math.max(right - left, bottom - top) > LARGEST_SAVED;
  }

  // The tree as it stands, or its part around the current node, with its styles written out.
  toSvg() {
    const { box, x, depth } = this.layout;
    const width = Math.min(box.right - box.left, LARGEST_SAVED);
    const height = Math.min(box.bottom - box.top, LARGEST_SAVED);
    const left = clamp(x[this.focus] - width / 2, box.left, box.right - width);
    const top = clamp(depth[this.focus] * LEVEL - height / 2, box.top, box.bottom - height);
    const scene = this.draw({ left, top, right: left + width, bottom: top + height }, 1, true);
    this.svg.append(scene);
    const properties = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin"];
    const fonts = ["font-family", "font-size", "font-weight", "text-anchor"];
    const styles = new Map();
    const parts = [...scene.querySelectorAll("path, text")];
    for (const part of parts) {
      const name = part.getAttribute("class");
      if (styles.has(name)) continue;
      const style = getComputedStyle(part);
      const wanted = part.tagName === "text" ? ["fill", ...fonts] : properties;
      styles.set(name, wanted.map((property) => [property, style.getPropertyValue(property)]));
    }
    const fill = getComputedStyle(this.svg.parentElement).backgroundColor;
    const file = graphic("svg", { viewBox: `${left} ${top} ${width} ${height}`, width, height });
    file.append(graphic("rect", { x: left, y: top, width, height, fill }), scene);
    for (const part of parts) {
      for (const pair of styles.get(part.getAttribute("class"))) part.setAttribute(...pair);
    }
    return new XMLSerializer().serializeToString(file);
  }
}

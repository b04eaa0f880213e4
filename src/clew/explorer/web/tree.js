// Draws the part of the tree that is in view, and lets it be moved, zoomed and clicked.

const READABLE = 0.8; // the least zoom at which the view follows the search
const LEGIBLE = 0.42; // the least at which labels are drawn
const MOST_SAVED_LABELS = 20000;

// Path data for each kind of node, so that color is never the only clue.
function outline(kind, x, y, width) {
  const [w, h] = [width / 2, HEIGHT / 2];
  if (kind === "pruned") return `M${x - 4.5} ${y - 12}l9 9m0-9l-9 9`;
  if (kind === "dead") return `M${x - w} ${y - h}h${width}v${HEIGHT}h${-width}z`;
  if (kind === "solution") {
    return `M${x - w} ${y}l12 ${-h - 2}H${x + w - 12}L${x + w} ${y}l-12 ${h + 2}H${x - w + 12}z`;
  }
  if (kind.startsWith("fold")) return `M${x} ${y + h}l14 25h-28z`;
  const arc = `a${h} ${h} 0 0 1 0`;
  return `M${x - w + h} ${y - h}H${x + w - h}${arc} ${HEIGHT}H${x - w + h}${arc} ${-HEIGHT}z`;
}

function compact(count) {
  return count < 1000 ? `${count}` : `${Math.round(count / 1000)}k`;
}

class Tree {
  constructor(trace, svg, goTo) {
    Object.assign(this, { trace, svg, goTo, layout: new Layout(trace), mode: "follow" });
    this.view = { x: 0, y: 0, zoom: 1 }; // x and y are the top left corner, in the tree's units
    this.listen();
    new ResizeObserver(() => this.step === undefined || this.render()).observe(svg);
  }

  show(step = this.step) {
    this.step = step;
    this.layout.arrange(step);
    this.render();
  }

  // Far out, only the width keeps shrinking, or a wide tree would flatten to a line.
  get zoomY() {
    const { top, bottom } = this.layout.box;
    return Math.max(this.view.zoom, Math.min(LEGIBLE, this.svg.clientHeight / (bottom - top)));
  }

  aim(width, height) {
    const { layout, view } = this;
    const { left, right, top, bottom } = layout.box;
    const scale = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    const whole = Math.min(1.45 * scale, width / (right - left), height / (bottom - top));
    view.zoom = this.mode === "fit" ? whole : Math.max(whole, READABLE * scale);
    const node = this.trace.steps.node[this.step];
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

  render() {
    const { width, height } = this.svg.getBoundingClientRect();
    if (!width || !height) return;
    if (this.mode !== "free") this.aim(width, height);
    const { x, y, zoom } = this.view;
    const window = { left: x, right: x + width / zoom, top: y, bottom: y + height / this.zoomY };
    const scene = this.draw(window, zoom, zoom >= LEGIBLE);
    scene.setAttribute("transform", `scale(${zoom} ${this.zoomY}) translate(${-x} ${-y})`);
    this.svg.replaceChildren(scene);
    byId("fit").textContent = this.mode === "follow" ? "Fit" : "Follow";
  }

  draw(window, zoom, labeled) {
    const { trace, layout, step } = this;
    const layers = ["edge", "faint", "thread", "halo", "fold", "fold-good", "fold-plain"];
    const kinds = ["untried", "pruned", "branch", "open", "dead", "solution"];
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
        paths[layer] += `M${from} ${y - LEVEL + HEIGHT / 2}L${x} ${end}`;
      }
      if (!inView) continue;
      paths[kind === "branch" && frames.has(node) ? "open" : kind] += outline(kind, x, y, width);
      if (node === trace.steps.node[step]) {
        const w = width / 2 + 5;
        paths.halo = `M${x - w} ${y - 17}h${2 * w}v34h${-2 * w}z`;
      }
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
    return this.trace.isCalls ? "fold-plain" : "fold";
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
    const text = clipped(trace.label(node), layout.longest);
    const label = graphic("text", { ...place, class: `on-${style}`, "data-node": node }, text);
    label.append(graphic("title", {}, `${trace.label(node)}\n${trace.state(node)}`));
    yield label;
    const verdict = trace.verdictStep[node];
    if (layout.folded[node]) {
      const count = compact(trace.solutionsBelow[node] || trace.below[node]);
      yield graphic("text", { x, y: y + 35, class: "size", "data-fold": node }, count);
    } else if (trace.isCalls && verdict <= this.step) {
      const result = clipped(trace.note(verdict).split(", leaving ")[0], layout.longest);
      yield graphic("text", { x, y: y + 26, class: "result" }, result);
    }
  }

  listen() {
    const { svg, view } = this;
    const pointers = new Map();
    const spot = (event) => {
      const box = svg.getBoundingClientRect();
      return { x: event.clientX - box.left, y: event.clientY - box.top };
    };
    let travel = 0;
    svg.onpointerdown = (event) => {
      svg.setPointerCapture(event.pointerId);
      travel = pointers.size ? Infinity : 0;
      pointers.set(event.pointerId, spot(event));
    };
    svg.onpointermove = (event) => {
      const [before, now] = [pointers.get(event.pointerId), spot(event)];
      if (!before) return;
      pointers.set(event.pointerId, now);
      const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
      if ((travel += apart(before, now)) < 6) return;
      const other = [...pointers.values()].find((place) => place !== now);
      view.x -= (now.x - before.x) / view.zoom / pointers.size;
      view.y -= (now.y - before.y) / this.zoomY / pointers.size;
      this.zoom(other ? apart(now, other) / apart(before, other) || 1 : 1, now);
    };
    svg.onpointercancel = (event) => pointers.delete(event.pointerId);
    svg.onpointerup = (event) => {
      if (pointers.delete(event.pointerId) && travel < 6) this.click(spot(event));
    };
    const wheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-Math.max(-120, Math.min(120, event.deltaY)) / 400), spot(event));
    };
    svg.addEventListener("wheel", wheel, { passive: false });
  }

  zoom(factor, { x, y } = { x: this.svg.clientWidth / 2, y: this.svg.clientHeight / 2 }) {
    const { view } = this;
    const zoom = Math.min(4, Math.max(1e-5, view.zoom * factor));
    view.x += x / view.zoom - x / zoom;
    view.y += y / this.zoomY;
    view.zoom = zoom;
    view.y -= y / this.zoomY;
    this.mode = "free";
    this.render();
  }

  // A node leads to its step, and a triangle or a run opens.
  click(spot) {
    const { layout, view, trace } = this;
    const [x, y] = [view.x + spot.x / view.zoom, view.y + spot.y / this.zoomY];
    const level = Math.floor((y + 20) / LEVEL);
    const miss = (node) => Math.abs(layout.x[node] - x) - layout.widths[node] / 2;
    const near = layout.nodes.filter((node) => layout.depth[node] === level);
    const node = near.reduce((a, b) => (miss(b) < miss(a) ? b : a), near[0]);
    if (node === undefined || miss(node) > 4 / view.zoom) return;
    if (layout.run[node] > 1) {
      layout.spread.add(trace.parent[node]);
      this.show();
    } else if (layout.folded[node] && y - level * LEVEL > HEIGHT / 2) {
      layout.opened.add(node);
      this.show();
    } else if (trace.firstStep[node] < trace.length) {
      const solved = trace.kind(node, trace.length - 1) === "solution";
      this.goTo(solved ? trace.verdictStep[node] : trace.firstStep[node]);
    }
  }

  // The whole tree as it stands, with its styles written out for other programs.
  toSvg() {
    const { left, right, top, bottom } = this.layout.box;
    const [width, height] = [right - left, bottom - top];
    const scene = this.draw(this.layout.box, 1, this.layout.nodes.length <= MOST_SAVED_LABELS);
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

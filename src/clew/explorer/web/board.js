// Paints the marks that Python drew for a step's picture, and lets them be zoomed.

const READABLE_NAME = 10; // pixels
const MOST_ZOOM = 40;

class Board {
  constructor(film, svg) {
    this.film = film;
    this.svg = svg;
    this.frame = 0;
    this.groups = new Map(); // by layer and paint; only those that change are painted again
    this.stale = new Set();
    this.scale = null; // times the size that fits; null for just enough to read the names
    this.nameSize = typicalNameSize(film.marks);
    attachGestures(svg, this);
    new ResizeObserver(() => this.aim()).observe(svg);
  }

  // Each frame is an earlier one with some marks toggled, so any two meet at a common base.
  seek(target) {
    const { back, change, changes } = this.film;
    let [late, early] = [this.frame, target];
    while (late !== early) {
      if (late < early) [late, early] = [early, late];
      for (const mark of changes[change[late]]) this.toggle(mark);
      late -= back[late];
    }
    this.frame = target;
  }

  toggle(mark) {
    const [layer, paint] = this.film.marks[mark];
    const key = paint === "box" || paint === "caption" ? paint : `${layer} ${paint}`;
    if (!this.groups.has(key)) this.groups.set(key, { layer, paint, marks: new Set() });
    const group = this.groups.get(key);
    if (!group.marks.delete(mark)) group.marks.add(mark);
    this.stale.add(group);
  }

  only(key) {
    const [mark] = this.groups.get(key)?.marks ?? [];
    return this.film.marks[mark];
  }

  get caption() {
    return this.only("caption")?.[3] ?? "";
  }

  show(frame, dark) {
    this.seek(frame);
    this.box = this.only("box")?.[2].split(" ").map(Number);
    this.svg.toggleAttribute("hidden", !this.box);
    if (!this.box) return;
    this.aim(this.latestChange());
    const groups = [...this.groups.values()].filter((group) => group.paint in this.film.paints);
    groups.sort((a, b) => a.layer - b.layer || (a.paint < b.paint ? -1 : 1));
    for (const group of groups) {
      if (dark !== this.dark || this.stale.has(group)) group.element = this.paint(group, dark);
    }
    this.stale.clear();
    this.dark = dark;
    groups.forEach(({ element }, at) => {
      const old = this.svg.children[at];
      if (!old) this.svg.append(element);
      else if (old !== element) old.replaceWith(element);
    });
  }

  // Where this frame differs from the one that it was made from.
  latestChange() {
    const { change, changes, marks } = this.film;
    const mark = changes[change[this.frame]].findLast((at) => {
      const [layer, paint] = marks[at];
      return this.groups.get(`${layer} ${paint}`)?.marks.has(at);
    });
    return marks[mark]?.[2].match(/-?[\d.]+/g).slice(0, 2).map(Number);
  }

  // Sets the part that is in view, moving it only if it must to include a point.
  aim(point) {
    const { width, height } = this.svg.getBoundingClientRect();
    if (!this.box || !width || !height) return;
    const [left, top, ...sizes] = this.box;
    const fit = Math.min(width / sizes[0], height / sizes[1]);
    this.shownScale = this.scale ?? clamp(READABLE_NAME / (this.nameSize * fit), 1, MOST_ZOOM);
    this.pixels = fit * this.shownScale; // for each unit
    const spans = [width / this.pixels, height / this.pixels];
    this.center = [left, top].map((least, axis) => {
      const [size, span] = [sizes[axis], spans[axis]];
      let middle = this.center?.[axis] ?? least + size / 2;
      if (point && Math.abs(point[axis] - middle) > 0.35 * span) middle = point[axis];
      return span >= size ? least + size / 2 : clamp(middle, least + span / 2, least + size - span / 2);
    });
    const corner = this.center.map((middle, axis) => middle - spans[axis] / 2);
    this.svg.setAttribute("viewBox", [...corner, ...spans].join(" "));
    byId("board-fit").disabled = this.shownScale === 1;
  }

  pan(x, y) {
    this.center = [this.center[0] + x / this.pixels, this.center[1] + y / this.pixels];
    this.aim();
  }

  zoom(factor, spot) {
    if (!this.box) return;
    const { width, height } = this.svg.getBoundingClientRect();
    this.scale = clamp(this.shownScale * factor, 1, MOST_ZOOM);
    const share = 1 - this.shownScale / this.scale;
    if (spot) this.pan((spot.x - width / 2) * share, (spot.y - height / 2) * share);
    else this.aim(this.latestChange());
  }

  paint(group, dark) {
    const attributes = this.film.paints[group.paint][Number(dark)];
    const marks = [...group.marks].sort((a, b) => a - b).map((mark) => this.film.marks[mark]);
    if (!group.paint.startsWith("text")) {
      return graphic("path", { ...attributes, d: marks.map((mark) => mark[2]).join("") });
    }
    const texts = graphic("g", attributes);
    for (const [, , place, text] of marks) {
      const [x, y, size] = place.split(" ");
      texts.append(graphic("text", { x, y, "font-size": size }, text));
    }
    return texts;
  }
}

// The size of the words on a board that has many. A board of numbers is better seen whole.
function typicalNameSize(marks) {
  const names = marks.filter(([, paint, , text]) => paint.startsWith("text") && /\p{L}{3}/u.test(text));
  const sizes = names.map((mark) => Number(mark[2].split(" ")[2])).sort((a, b) => a - b);
  return sizes.length > 8 ? sizes[sizes.length >> 2] : Infinity;
}

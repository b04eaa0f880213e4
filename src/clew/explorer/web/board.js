// Paints the marks that Python drew for a step's picture.

class Board {
  constructor(film, svg) {
    this.film = film;
    this.svg = svg;
    this.frame = 0;
    this.groups = new Map(); // by layer and paint; only those that change are painted again
    this.stale = new Set();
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
    if (!frame) return;
    this.svg.setAttribute("viewBox", this.only("box")[2]);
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

// Chooses the nodes to show at a step, and gives each a place.

const LETTER = 7.8; // the width of a character of a label
const GAP = 5;
const HEIGHT = 24;
const LEVEL = 62;
const WIDE = 10; // children; among more, a run of like leaves is drawn as one
const RUN_WIDTH = 36;
const SMALL_TREE = 400; // nodes; a larger one also folds what is finished but did not fail

function clipped(text, length) {
  return text.length > length ? `${[...text].slice(0, length - 1).join("")}…` : text;
}

class Layout {
  constructor(trace) {
    this.trace = trace;
    this.longest = trace.isCalls ? 30 : 14;
    this.fullWidths = Float32Array.from(trace.nodes.label, (text, node) => {
      const verdict = trace.verdictStep[node];
      const kind = verdict < trace.length && trace.event(verdict).kind;
      const result = trace.isCalls && verdict < trace.length ? trace.note(verdict).length : 0;
      const letters = Math.min(Math.max(trace.texts[text].length, result * 0.9), this.longest);
      return Math.max(HEIGHT, letters * LETTER + (kind === "solution" ? 22 : 11));
    });
    this.widths = this.fullWidths.slice();
    this.run = new Int32Array(trace.size); // how many siblings each node stands for
    this.x = new Float64Array(trace.size);
    this.depth = new Int32Array(trace.size);
    this.folded = new Uint8Array(trace.size);
    this.opened = new Set(); // by hand
    this.spread = new Set(); // parents whose runs were opened by hand
    this.folds = true;
    this.ahead = false;
  }

  isFolded(node, step) {
    const { trace } = this;
    if (!this.folds || this.onPath.has(node) || this.opened.has(node)) return false;
    const settled = trace.lastStep[node] <= step || trace.firstStep[node] > step;
    const failed = !trace.isCalls && !trace.solutionsBelow[node];
    return settled && trace.below[node] > 0 && (failed || trace.size > SMALL_TREE);
  }

  children(node, step) {
    const { trace } = this;
    const shown = [];
    this.folded[node] = 0;
    if (!this.ahead && trace.firstStep[node] > step) return shown;
    this.folded[node] = this.isFolded(node, step);
    if (this.folded[node]) return shown;
    const untriedToo = this.ahead || (!trace.isCalls && this.onPath.has(node));
    for (let child = trace.firstChild[node]; child >= 0; child = trace.nextSibling[child]) {
      if (untriedToo || trace.firstStep[child] <= step) shown.push(child);
    }
    return this.withRuns(node, shown, step);
  }

  withRuns(parent, children, step) {
    const { trace, run, widths } = this;
    const wide = this.folds && trace.nodes.width[parent] > WIDE && !this.spread.has(parent);
    const kept = [];
    let before = "";
    for (const child of children) {
      const alone = !wide || this.onPath.has(child) || (this.ahead && trace.below[child]);
      let kind = alone ? "" : trace.kind(child, step);
      if (kind === "dead" && trace.below[child]) kind = ""; // it has a triangle of its own
      if (kind === before && ["pruned", "untried", "dead"].includes(kind)) {
        run[kept.at(-1)]++;
        widths[kept.at(-1)] = RUN_WIDTH;
      } else {
        kept.push(child);
        run[child] = 1;
        widths[child] = this.fullWidths[child];
      }
      before = kind;
    }
    return kept;
  }

  // Each node goes as far left as its level allows, with its children centered below it.
  // The stack is explicit because a tree can be deeper than JavaScript's own.
  arrange(step) {
    const { trace, x, depth, widths } = this;
    this.onPath = new Set();
    for (let node = trace.steps.node[step]; node >= 0; node = trace.parent[node]) {
      this.onPath.add(node);
    }
    this.nodes = [];
    const free = []; // the right end of what each level holds
    const open = (node, level, least) => {
      const children = this.children(node, step);
      x[node] = Math.max(least, (free[level] ?? -Infinity) + GAP + widths[node] / 2);
      depth[node] = level;
      let span = 0;
      for (let at = 1; at < children.length; at++) {
        span += (widths[children[at - 1]] + widths[children[at]]) / 2 + GAP;
      }
      return { node, children, at: 0, least: x[node] - span / 2 };
    };
    const stack = [open(0, 0, 0)];
    while (stack.length) {
      const frame = stack.at(-1);
      const { node, children } = frame;
      if (frame.at < children.length) {
        stack.push(open(children[frame.at++], stack.length, frame.least));
        continue;
      }
      stack.pop();
      if (children.length) x[node] = (x[children[0]] + x[children.at(-1)]) / 2;
      free[depth[node]] = x[node] + widths[node] / 2;
      this.nodes.push(node);
    }
    let [left, right] = [Infinity, -Infinity];
    for (const node of this.nodes) {
      left = Math.min(left, x[node] - widths[node] / 2);
      right = Math.max(right, x[node] + widths[node] / 2);
    }
    this.box = { left: left - 20, right: right + 20, top: -28, bottom: free.length * LEVEL - 12 };
  }
}

// Chooses the nodes to show at a step, and gives each a place.

const LETTER = 7.8; // the width of a character of a label
const GAP = 6;
const HEIGHT = 24;
const LEVEL = 68;
const FORK = 44; // below a node, where its edges part: lower than any triangle
const WIDE = 10; // children; among more, a run of like leaves is drawn as one
const RUN_WIDTH = 36;
const SMALL_TREE = 400; // nodes; a larger one also folds what is finished but did not fail

const LETTERS = new Intl.Segmenter();

// A long text loses its middle, since both its ends tell it from others.
function clipped(text, length) {
  if (text.length <= length) return text;
  const letters = Array.from(LETTERS.segment(text), ({ segment }) => segment);
  if (letters.length <= length) return text;
  const tail = Math.floor(length / 3);
  return `${letters.slice(0, length - 1 - tail).join("")}…${letters.slice(-tail).join("")}`;
}

function widthOf(text) {
  if (/^[ -~]*$/.test(text)) return text.length * LETTER;
  const wide = /[\p{Emoji_Presentation}\ufe0f\u2e80-\ud7a3]/u;
  const widths = Array.from(LETTERS.segment(text), ({ segment }) => (wide.test(segment) ? 2 : 1));
  return widths.reduce((sum, width) => sum + width, 0) * LETTER;
}

class Layout {
  constructor(trace) {
    this.trace = trace;
    this.longest = trace.isCalls ? 32 : 18;
    this.fullWidths = new Float32Array(trace.size); // 0 until it is needed
    this.widths = new Float32Array(trace.size);
    this.widths[0] = this.fullWidth(0);
    this.run = new Int32Array(trace.size); // how many siblings each node stands for
    this.x = new Float64Array(trace.size);
    this.depth = new Int32Array(trace.size);
    this.folded = new Uint8Array(trace.size);
    this.opened = new Set(); // by hand
    this.spread = new Set(); // parents whose runs were opened by hand
    this.folds = true;
    this.ahead = false;
  }

  // A long call goes without its function's name, if that is also its caller's.
  text(node) {
    const { trace } = this;
    const label = trace.label(node);
    const name = label.slice(0, label.indexOf("(") + 1);
    const isBare = trace.isCalls && node && label.length > Math.max(12, name.length + 1);
    const isOwn = isBare && trace.label(trace.parent[node]).startsWith(name);
    return clipped(isOwn ? label.slice(name.length, -1) : label, this.longest);
  }

  result(node) {
    const { trace } = this;
    const verdict = trace.verdictStep[node];
    return trace.isCalls && verdict < trace.length ? clipped(trace.note(verdict), 18) : "";
  }

  fullWidth(node) {
    if (this.fullWidths[node]) return this.fullWidths[node];
    const padding = this.trace.kind(node, this.trace.length - 1) === "solution" ? 22 : 11;
    const width = Math.max(widthOf(this.text(node)), 0.9 * widthOf(this.result(node)));
    return (this.fullWidths[node] = Math.max(HEIGHT, width + padding));
  }

  isFolded(node, step) {
    const { trace } = this;
    if (!this.folds || this.onPath.has(node) || this.opened.has(node)) return false;
    const settled = trace.lastStep[node] <= step || trace.firstStep[node] > step;
    const failed = !trace.isCalls && !trace.isBreadthFirst && !trace.solutionsBelow[node];
    return settled && trace.hasSubtree(node) && (failed || trace.size > SMALL_TREE);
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
      const alone = !wide || this.onPath.has(child) || (this.ahead && trace.hasSubtree(child));
      let kind = alone ? "" : trace.kind(child, step);
      if (kind === "dead" && trace.hasSubtree(child)) kind = ""; // it has a triangle of its own
      if (kind === before && ["pruned", "untried", "dead"].includes(kind)) {
        run[kept.at(-1)]++;
        widths[kept.at(-1)] = RUN_WIDTH;
      } else {
        kept.push(child);
        run[child] = 1;
        widths[child] = this.fullWidth(child);
      }
      before = kind;
    }
    return kept;
  }

  // Each node goes as far left as its level allows, with its children centered below it.
  // The stack is explicit because a tree can be deeper than JavaScript's own.
  arrange(step) {
    const { trace, x, depth, widths } = this;
    this.onPath = new Set(trace.lineage(trace.steps.node[step]));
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
    this.box = { left: left - 20, right: right + 20, top: -28, bottom: free.length * LEVEL - 20 };
  }
}

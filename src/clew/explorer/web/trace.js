// The recorded steps, with the indexes that make any step as cheap to show as the next.

async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function runningSums(numbers) {
  const sums = new Float64Array(numbers.length);
  for (let at = 0, sum = 0; at < sums.length; at++) sums[at] = sum += numbers[at];
  return sums;
}

// The place of the last of some rising numbers that is at most `wanted`, or 0 if none is.
function placeOf(numbers, wanted) {
  let [low, high] = [0, numbers.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= wanted) low = middle;
    else high = middle;
  }
  return low;
}

class Trace {
  constructor(data) {
    Object.assign(this, data);
    const { steps, nodes } = data;
    this.length = steps.event.length;
    this.size = nodes.back.length;
    this.isCalls = Boolean(data.variables);
    steps.node = new Int32Array(runningSums(steps.node));
    steps.frame = runningSums(steps.frame);
    nodes.state = runningSums(nodes.state);
    this.parent = new Int32Array(nodes.back).map((back, node) => (back ? node - back : -1));
    this.indexSteps();
    this.indexTree();
  }

  indexSteps() {
    const column = () => new Int32Array(this.size).fill(this.length);
    this.firstStep = column();
    this.verdictStep = column(); // where the node shows its kind, or returns its value
    this.lastStep = new Int32Array(this.size);
    this.below = new Int32Array(this.size); // for now, 1 for each node that the counts include
    this.solutionsBelow = new Float64Array(this.size);
    this.solutionSteps = [];
    this.mainSteps = []; // all but the lines between calls
    const [tests, nodes, solutions, repeats] = [0, 1, 2, 3].map(() => new Float64Array(this.length));
    for (let step = 0; step < this.length; step++) {
      const event = this.event(step);
      const node = this.steps.node[step];
      this.firstStep[node] = Math.min(this.firstStep[node], step);
      this.lastStep[node] = step;
      if (event.name === "LINE") continue;
      this.mainSteps.push(step);
      if (event.kind || event.name === "RETURN") this.verdictStep[node] = step;
      tests[step] = event.tests;
      this.below[node] += nodes[step] = event.nodes;
      repeats[step] = event.name === "REPEAT";
      this.isBreadthFirst ||= event.name === "QUEUE";
      if (event.name === "SOLUTION") {
        this.solutionsBelow[node] = solutions[step] = this.nodes.weight[node];
        this.solutionSteps.push(step);
      }
    }
    this.counts = [tests, nodes, solutions, repeats].map(runningSums);
  }

  indexTree() {
    const own = this.below;
    this.firstChild = new Int32Array(this.size).fill(-1);
    this.nextSibling = new Int32Array(this.size).fill(-1);
    this.below = new Int32Array(this.size);
    for (let node = this.size - 1; node > 0; node--) {
      const parent = this.parent[node];
      this.nextSibling[node] = this.firstChild[parent];
      this.firstChild[parent] = node;
      this.below[parent] += this.below[node] + own[node];
      this.solutionsBelow[parent] += this.solutionsBelow[node];
      this.lastStep[parent] = Math.max(this.lastStep[parent], this.lastStep[node]);
    }
    this.leftOpen = new Set(this.cut ? this.lineage(this.steps.node[this.length - 1]) : []);
  }

  event(step) {
    return this.events[this.steps.event[step]];
  }

  label(node) {
    return this.texts[this.nodes.label[node]];
  }

  state(node) {
    return this.texts[this.nodes.state[node]];
  }

  note(step) {
    return this.texts[this.steps.note[step]];
  }

  sentence(step) {
    const words = { choice: this.label(this.steps.node[step]), note: this.note(step) };
    return this.event(step).sentence.replace(/\{(choice|note)\}/g, (_, name) => words[name]);
  }

  isTried(node) {
    return this.firstStep[node] < this.length;
  }

  // Whether the trace has all that lies below a node. Breadth first, it never says so.
  isFinished(node) {
    return !this.isBreadthFirst && !this.leftOpen.has(node);
  }

  hasSubtree(node) {
    return this.firstChild[node] >= 0 && this.isTried(this.firstChild[node]);
  }

  // A node is a branch until the step that shows it to be something else.
  kind(node, step) {
    if (this.firstStep[node] > step) return "untried";
    const verdict = this.verdictStep[node];
    const usual = this.event(this.firstStep[node]).name === "REPEAT" ? "repeat" : "branch";
    return (verdict <= step && this.event(verdict).kind) || usual;
  }

  lineage(node) {
    const nodes = [];
    for (; node >= 0; node = this.parent[node]) nodes.push(node);
    return nodes.reverse();
  }

  // The frames at a step, outermost first. A pruned choice never gets one.
  stack(step) {
    const { name, kind } = this.event(step);
    const node = this.steps.node[step];
    return this.lineage(name === "BACK" || kind === "pruned" ? this.parent[node] : node);
  }
}

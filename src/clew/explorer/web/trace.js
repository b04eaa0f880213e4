// The recorded steps, with the indexes that make any step as cheap to show as the next.

const byId = (id) => document.getElementById(id);
const commas = (number) => number.toLocaleString("en-US");

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function graphic(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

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

class Trace {
  constructor(data) {
    Object.assign(this, data);
    const { steps, nodes } = data;
    this.length = steps.event.length;
    this.size = nodes.back.length;
    this.isCalls = this.event(0).name === "CALL";
    steps.node = Int32Array.from(runningSums(steps.node));
    steps.frame = runningSums(steps.frame);
    nodes.state = runningSums(nodes.state);
    this.parent = Int32Array.from(nodes.back, (back, node) => (back ? node - back : -1));
    this.indexSteps();
    this.indexTree();
  }

  indexSteps() {
    const column = () => new Int32Array(this.size).fill(this.length);
    this.firstStep = column();
    this.verdictStep = column(); // where the node shows its kind, or returns its value
    this.lastStep = new Int32Array(this.size);
    this.solutionsBelow = new Float64Array(this.size);
    this.solutionSteps = [];
    const [tests, nodes, solutions] = [0, 1, 2].map(() => new Float64Array(this.length));
    for (let step = 0; step < this.length; step++) {
      const event = this.event(step);
      const node = this.steps.node[step];
      this.firstStep[node] = Math.min(this.firstStep[node], step);
      this.lastStep[node] = step;
      if (event.kind || event.name === "RETURN") this.verdictStep[node] = step;
      tests[step] = event.tests;
      nodes[step] = event.nodes;
      if (event.name === "SOLUTION") {
        this.solutionsBelow[node] = solutions[step] = this.nodes.weight[node];
        this.solutionSteps.push(step);
      }
    }
    this.counts = [tests, nodes, solutions].map(runningSums);
  }

  indexTree() {
    this.firstChild = new Int32Array(this.size).fill(-1);
    this.nextSibling = new Int32Array(this.size).fill(-1);
    this.below = new Int32Array(this.size);
    for (let node = this.size - 1; node > 0; node--) {
      const parent = this.parent[node];
      this.nextSibling[node] = this.firstChild[parent];
      this.firstChild[parent] = node;
      this.below[parent] += this.below[node] + (this.firstStep[node] < this.length);
      this.solutionsBelow[parent] += this.solutionsBelow[node];
      this.lastStep[parent] = Math.max(this.lastStep[parent], this.lastStep[node]);
    }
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

  // A node is a branch until the step that shows it to be something else.
  kind(node, step) {
    if (this.firstStep[node] > step) return "untried";
    const verdict = this.verdictStep[node];
    return (verdict <= step && this.event(verdict).kind) || "branch";
  }

  // The frames after a step, outermost first. A pruned choice never gets one.
  stack(step) {
    const event = this.event(step);
    let node = this.steps.node[step];
    if (event.leaves || event.kind === "pruned") node = this.parent[node];
    const frames = [];
    for (; node >= 0; node = this.parent[node]) frames.push(node);
    return frames.reverse();
  }
}

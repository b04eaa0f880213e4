// The variables of a function's frames, as they were at any step.

class Variables {
  constructor(trace) {
    Object.assign(this, trace.variables, { trace });
    for (const column of ["time", "own", "shared"]) this[column] = runningSums(this[column]);
    this.starts = runningSums([0, ...this.starts]);
    for (const history of this.histories) history[0] = runningSums(history[0]);
    // Each node's steps lie together, in order.
    const counts = new Int32Array(trace.size + 1);
    for (const node of trace.steps.node) counts[node + 1]++;
    this.firsts = new Int32Array(runningSums(counts));
    this.byNode = new Int32Array(trace.length);
    const next = this.firsts.slice();
    trace.steps.node.forEach((node, step) => (this.byNode[next[node]++] = step));
  }

  // From each name in a scope to the number of its value at a step.
  read(scope, step) {
    const start = this.starts[scope];
    const entries = this.names[this.scopes[start]].map((name, at) => {
      const reference = this.scopes[start + 1 + at];
      if (reference >= 0) return [name, reference];
      const [times, values] = this.histories[~reference];
      return [name, values[placeOf(times, this.time[step])]];
    });
    return new Map(entries);
  }

  // A frame that waits keeps the names of its latest step, while their objects may change.
  ofFrame(node, step) {
    const steps = this.byNode.subarray(this.firsts[node], this.firsts[node + 1]);
    return this.read(this.own[steps[placeOf(steps, step)]], step);
  }

  // The variables of a frame, marked where they differ from those at an earlier step.
  inFrame(node, step, earlier) {
    const now = this.ofFrame(node, step);
    if (this.trace.firstStep[node] <= earlier) return this.compared(now, this.ofFrame(node, earlier));
    const caller = this.ofFrame(this.trace.steps.node[earlier], earlier);
    return this.compared(now, step === earlier ? now : caller);
  }

  inCommon(step, earlier) {
    const [now, before] = [step, earlier].map((at) => this.read(this.shared[at], at));
    return this.compared(now, new Map([...now, ...before]));
  }

  compared(now, before) {
    return [...now].map(([name, number]) => ({
      name,
      ...this.value(number),
      changed: number !== before.get(name),
      before: before.has(name) ? this.value(before.get(name)) : {},
    }));
  }

  value(number) {
    const [text, cells] = this.values[number];
    const rows = cells === undefined ? undefined : [cells].flat().map((row) => this.rows[row]);
    return { text: this.trace.texts[text], rows, isBoard: Array.isArray(cells) };
  }
}

function variableChip({ name, text, changed }) {
  const chip = element("span", "", changed ? "variable changed" : "variable");
  chip.append(element("i", name), " = ", element("code", text));
  chip.title = `${name} = ${text}`;
  return chip;
}

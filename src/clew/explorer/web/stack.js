// The call stack, with the current frame on top. Each frame and choice leads to its step.

const MOST_FRAMES = 40; // as many as the recording keeps up to date

function stepButton(trace, node, text, className) {
  const button = element("button", text, className);
  button.disabled = !trace.isTried(node);
  button.dataset.goto = trace.firstStep[node];
  return button;
}

// The choice in hand, and those that are left.
function choiceChips(trace, node, child, isDone) {
  const row = element("span", "", "chips");
  const menu = trace.menus[trace.nodes.menu[node]];
  const rank = child === undefined ? 0 : trace.nodes.rank[child] + 1;
  if (child !== undefined) row.append(stepButton(trace, child, trace.label(child), isDone ? "tried" : "taken"));
  let next = child === undefined ? trace.firstChild[node] : trace.nextSibling[child];
  for (const text of menu.slice(rank)) {
    row.append(stepButton(trace, next, trace.texts[text], "left"));
    next = trace.nextSibling[next] ?? -1;
  }
  const more = trace.nodes.width[node] - Math.max(rank, menu.length);
  if (more > 0) row.append(element("span", `+${commas(more)}`, "more"));
  return row;
}

function searchFrame(trace, step, frames, depth) {
  const [node, latest] = [frames[depth], trace.steps.node[step]];
  const { name, kind } = trace.event(step);
  const parts = [Object.assign(element("code", trace.state(node), "state"), { title: trace.state(node) })];
  const isOver = node === latest && (name === "END" || kind === "dead");
  const child = frames[depth + 1] ?? (latest === node ? undefined : latest);
  return isOver ? parts : [...parts, choiceChips(trace, node, child, depth + 1 === frames.length)];
}

function callFrame(variables, node, step, earlier) {
  const row = element("span", "", "variables");
  const hasFields = variables.inCommon(step, step).some(({ name }) => name.startsWith("self."));
  const own = variables.inFrame(node, step, earlier);
  row.append(...own.filter(({ name }) => name !== "self" || !hasFields).map(variableChip));
  return [row];
}

function showStack(trace, variables, step, earlier) {
  const [list, frames, rows] = [byId("stack"), trace.stack(step), []];
  for (let depth = frames.length - 1; depth >= 0 && rows.length < MOST_FRAMES; depth--) {
    const node = frames[depth];
    const row = element("li", "", "frame");
    row.dataset.goto = trace.firstStep[node];
    row.append(element("span", depth, "depth"), stepButton(trace, node, trace.label(node), "name"));
    row.append(...(variables ? callFrame(variables, node, step, earlier) : searchFrame(trace, step, frames, depth)));
    rows.push(row);
  }
  const hidden = frames.length - rows.length;
  if (hidden) rows.push(element("li", `and ${commas(hidden)} more below`, "more"));
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...rows);
  list.scrollTop = 0;
  if (hadFocus) list.querySelector("button").focus({ preventScroll: true });
}

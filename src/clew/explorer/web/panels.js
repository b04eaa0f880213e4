// The parts of the page that are words: counts, code, stack and legend.

const MOST_FRAMES = 40;
const CHIP_ROOM = 48; // characters

function showCounts(trace, step, frames) {
  const [tests, nodes, solutions] = trace.counts.map((column) => column[step]);
  const counts = trace.isCalls ? { calls: nodes, deep: frames.length } : { tests, nodes, solutions };
  const entries = Object.entries(counts).map(([name, count]) => {
    const entry = element("div", "", name);
    entry.append(element("dt", count === 1 ? name.replace(/s$/, "") : name), element("dd", commas(count)));
    return entry;
  });
  byId("counts").replaceChildren(...entries);
}

function buildCode(trace) {
  const lines = trace.code.map((line) => {
    const item = element("li");
    const keyword = /\b(def|if|elif|else|for|while|in|not|and|or|return|yield|from)\b/;
    line.split(keyword).forEach((part, at) => item.append(at % 2 ? element("b", part) : part));
    return item;
  });
  byId("code").replaceChildren(...lines);
  byId("code-panel").hidden = !lines.length;
}

function showCode(trace, step) {
  const list = byId("code");
  list.querySelector(".lit")?.classList.remove("lit");
  const line = list.children[trace.steps.line[step]];
  if (!line) return;
  line.classList.add("lit");
  const [top, bottom] = [line.offsetTop, line.offsetTop + line.offsetHeight];
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, bottom - list.clientHeight));
}

// The choice in hand, and those that are left.
function chips(trace, node, child, step) {
  const menu = trace.menus[trace.nodes.menu[node]];
  const row = element("span", "", "chips");
  const next = child === undefined ? 0 : trace.nodes.rank[child] + 1;
  if (child !== undefined) {
    const done = child === trace.steps.node[step] && !trace.stack(step).includes(child);
    row.append(element("span", trace.label(child), done ? "tried" : "taken"));
  }
  let room = CHIP_ROOM;
  const fits = (text, at) => (room -= trace.texts[text].length + 2) > 0 || !at;
  const shown = menu.slice(next).filter(fits);
  row.append(...shown.map((text) => element("span", trace.texts[text], "left")));
  const more = trace.nodes.width[node] - next - shown.length;
  if (more > 0) row.append(element("span", `+${commas(more)}`, "more"));
  return row;
}

function showStack(trace, step, frames, goTo) {
  const rows = [];
  const latest = trace.steps.node[step];
  const spent = ["DEAD_END", "END"].includes(trace.event(step).name); // no choice is left on top
  for (let depth = frames.length - 1; depth >= 0 && rows.length < MOST_FRAMES; depth--) {
    const node = frames[depth];
    const child = frames[depth + 1] ?? (latest === node ? undefined : latest);
    const row = element("li");
    const name = trace.isCalls ? trace.label(node).split("(")[0] : trace.label(node);
    row.append(element("span", depth, "depth"), element("b", name, "name"));
    row.append(Object.assign(element("code", trace.state(node)), { title: trace.state(node) }));
    if (!trace.isCalls && !(spent && node === latest)) row.append(chips(trace, node, child, step));
    row.onclick = () => goTo(trace.firstStep[node]);
    rows.push(row);
  }
  const hidden = frames.length - rows.length;
  if (hidden) rows.push(element("li", `and ${commas(hidden)} more frames`, "more"));
  byId("stack").replaceChildren(...rows);
}

// What stands in for the board when there is no picture.
function showPlain(trace, step, frames) {
  const node = trace.steps.node[step];
  const event = trace.event(step);
  const path = frames.slice(1).slice(-MOST_FRAMES).map((frame) => trace.label(frame));
  if (frames.length - 1 > path.length) path.unshift("…");
  const outcome = { RETURN: "returns", RAISE: "raises", YIELD: "yields" }[event.name];
  const rows = trace.isCalls
    ? { call: [trace.label(node)], ...(outcome && { [outcome]: [trace.note(step)] }) }
    : { path, state: [trace.state(frames.at(-1))] };
  const parts = Object.entries(rows).flatMap(([name, values]) => {
    const entry = element("dd", "", name);
    entry.append(...values.map((value) => element("span", value)));
    if (name === "path" && event.kind === "pruned") {
      entry.append(element("span", trace.label(node), "tried"));
    }
    return [element("dt", name), entry];
  });
  byId("plain").replaceChildren(...parts);
}

function buildLegend(trace) {
  const names = trace.isCalls
    ? { open: "running", branch: "returned", dead: "raised", "fold-plain": "folded" }
    : { branch: "branch", pruned: "pruned", dead: "dead end", solution: "solution" };
  if (!trace.isCalls) Object.assign(names, { fold: "failed subtree", untried: "untried" });
  if (!trace.isCalls && trace.size > SMALL_TREE) names["fold-good"] = "with solutions";
  for (const [kind, name] of Object.entries(names)) {
    const y = { pruned: 7, fold: -25, "fold-good": -25, "fold-plain": -25 }[kind] ?? 0;
    const icon = graphic("svg", { viewBox: "-20 -17 40 34", class: "nodes" });
    icon.append(graphic("path", { class: kind, d: outline(kind, 0, y, kind === "solution" ? 36 : 26) }));
    const item = element("li");
    item.append(icon, name);
    byId("legend").append(item);
  }
}

function buildTrack(trace) {
  const places = trace.solutionSteps.map((step) => Math.round((1000 * step) / (trace.length - 1)));
  const ticks = [...new Set(places)].map((x) => `M${x} 0v1`).join("");
  byId("ticks").firstElementChild.setAttribute("d", ticks);
  byId("scrub").max = trace.length;
}

// The smaller parts of the page: counts, story, headings, legend and track.

function showCounts(trace, step) {
  const [tests, nodes, solutions, repeats] = trace.counts.map((column) => column[step]);
  const deep = trace.stack(step).length - (trace.event(0).name === "RUN");
  const repeated = trace.counts[3].at(-1) ? { repeats } : {};
  const counts = trace.isCalls ? { calls: nodes, ...repeated, deep } : { tests, nodes, solutions };
  const entries = Object.entries(counts).map(([name, count]) => {
    const entry = element("div", "", name);
    entry.append(element("dt", count === 1 ? name.replace(/s$/, "") : name), element("dd", commas(count)));
    entry.title = byId(`about-${name}`).textContent.replace(/\s+/g, " ");
    return entry;
  });
  byId("counts").replaceChildren(...entries);
}

function showStory(trace, step, caption, isLast) {
  const { name, kind, tests, nodes } = trace.event(step);
  const isCut = isLast && trace.cut && name !== "FAIL";
  byId("story").className = kind ?? (name === "BACK" || name === "RETURN" ? "back" : "");
  byId("sentence").textContent = trace.sentence(step);
  const remark = tests || nodes || trace.isCalls ? caption : "";
  byId("caption").textContent = isCut ? "The trace is cut here." : remark;
}

function buildHeadings(trace) {
  const retitle = (panel, text) => (document.querySelector(`#${panel}-panel h2`).textContent = text);
  const hasPictures = trace.film.marks.some(([, paint]) => paint === "box");
  document.body.className = trace.isCalls ? "calls" : "search";
  if (trace.isCalls) retitle("tree", "Call tree");
  if (trace.isBreadthFirst) retitle("stack", "Path to this state");
  if (!hasPictures) retitle("board", trace.isCalls ? "Data" : "Position");
  for (const id of ["board-out", "board-in", "board-fit"]) byId(id).hidden = !hasPictures;
  byId("notices").append(...trace.notices.map((notice) => element("p", notice)));
  byId("notices").hidden = !trace.notices.length;
}

function buildLegend(trace) {
  const names = trace.isCalls
    ? { open: "running", branch: "returned", repeat: "repeated", dead: "raised", "fold-plain": "calls below" }
    : { branch: "branch", pruned: "pruned", dead: "goes no further", solution: "solution", untried: "untried" };
  if (!trace.isCalls) {
    if (!trace.isBreadthFirst) names.fold = "nodes, no solution";
    if (trace.size > SMALL_TREE) names["fold-good"] = "solutions";
    if (trace.cut || trace.isBreadthFirst) names["fold-plain"] = "nodes, unfinished";
  }
  for (const [kind, name] of Object.entries(names)) {
    const y = kind.startsWith("fold") ? -25 : kind === "pruned" ? 7 : 0;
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
}

function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => (byId("toast").textContent = ""), 5000);
}

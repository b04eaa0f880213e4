// What stands in for a picture: a function's lists as boards, or a search's path and state.

const BLANKS = new Set(["", " ", ".", "0", "None", "False"]);

function showData(trace, variables, step, earlier, hasPicture) {
  const shared = variables?.inCommon(step, earlier) ?? [];
  const all = [...(variables?.inFrame(trace.steps.node[step], step, earlier) ?? []), ...shared];
  const drawn = hasPicture ? [] : all.filter(({ rows }) => rows);
  byId("shared").replaceChildren(...shared.filter((one) => !drawn.includes(one)).map(variableChip));
  byId("boards").hidden = !drawn.length;
  byId("plain").hidden = hasPicture || drawn.length > 0;
  if (drawn.length) showBoards(trace, drawn, all);
  else if (!hasPicture) showPlain(trace, step);
}

function showBoards(trace, drawn, all) {
  const { clientWidth, clientHeight } = byId("boards");
  const flat = drawn.filter(({ isBoard }) => !isBoard).length;
  const isWide = clientWidth > 1.6 * clientHeight; // enough for the rows to go beside a board
  const height = Math.max(clientHeight / 2, clientHeight - (isWide ? 0 : Math.min(flat, 2)) * 3.6 * rem()) - 1.6 * rem();
  const figures = drawn.map((variable) => {
    const { name, rows, isBoard } = variable;
    const columns = Math.max(...rows.map((row) => row.length));
    const side = isBoard ? clamp(Math.min(height / rows.length, clientWidth / columns) - 1, 12, 2.6 * rem()) : 2 * rem();
    const index = isBoard ? indexing(trace, name, all) : undefined;
    const figure = element("figure", "", isBoard ? "board" : "row");
    figure.dataset.name = name;
    figure.style.setProperty("--side", `${Math.floor(side)}px`);
    figure.append(element("figcaption", name, variable.changed ? "changed" : ""), cellTable(variable, index));
    if (index) figure.firstChild.append(element("small", `outlined: ${index.text}`));
    return figure;
  });
  byId("boards").replaceChildren(...figures);
  const changed = byId("boards").querySelector("td.changed");
  if (changed) reveal(byId("boards"), changed.closest("figure"));
}

// A cell that was there a step ago and is now gone is left as an empty, marked one.
function cellTable({ rows, before, changed, isBoard }, index) {
  const table = element("table");
  const earlier = changed && before.isBoard === isBoard ? before.rows : undefined;
  rows.forEach((cells, row) => {
    const line = table.insertRow();
    const old = earlier && (earlier[row] ?? []);
    cells.forEach((text, column) => {
      const cell = line.appendChild(element("td", text));
      cell.classList.toggle("blank", BLANKS.has(text));
      cell.classList.toggle("wall", text === "#");
      cell.classList.toggle("changed", Boolean(old) && old[column] !== text);
      cell.classList.toggle("indexed", index?.row === row && index?.column === column);
    });
    if (old?.length > cells.length) line.append(element("td", "", "changed gone"));
    else if (!cells.length) line.append(element("td", "empty", "none"));
  });
  return table;
}

// The first `name[a][b]` in the source for which a and b now hold numbers.
function indexing(trace, name, variables) {
  trace.subscripts ??= trace.code.flatMap(([, line]) => [...line.matchAll(/([\w.]+)\[(\w+)\]\[(\w+)\]/g)]);
  const number = (wanted) => Number(variables.find((one) => one.name === wanted)?.text);
  const found = trace.subscripts.find(([, base, a, b]) => base === name && number(a) >= 0 && number(b) >= 0);
  return found && { text: `[${found[2]}][${found[3]}]`, row: number(found[2]), column: number(found[3]) };
}

function showPlain(trace, step) {
  const [node, event, frames] = [trace.steps.node[step], trace.event(step), trace.stack(step)];
  const path = frames.slice(1).slice(-MOST_FRAMES).map((frame) => trace.label(frame));
  if (frames.length - 1 > path.length) path.unshift("…");
  const outcome = { RETURN: "returns", RAISE: "raises", YIELD: "yields" }[event.name];
  const rows = trace.isCalls
    ? { [event.name === "RUN" ? "program" : "call"]: [trace.label(node)], ...(outcome && { [outcome]: [trace.note(step)] }) }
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

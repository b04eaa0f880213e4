// The user's source, with the line of the step lit.

const KEYWORDS =
  "-> and as assert break class continue def del elif else except finally for from global if import " +
  "in is lambda nonlocal not or pass raise return try while with yield True False None";
// A string that runs over the end of the line, another string, a comment, or a word.
const TOKEN = /("""(?:(?!""").)*$)|(""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*)|[\p{L}\d_]+|->/gu;

function buildCode(trace) {
  const keywords = new Set(KEYWORDS.split(" "));
  let isInString = false;
  const rows = trace.code.map(([number, line], at) => {
    if (!number) return Object.assign(element("li", line, "file"), { hidden: !at });
    const row = element("li", "", trace.code[at - 1][0] && trace.code[at - 1][0] < number - 1 ? "gap" : "");
    const text = element("code");
    row.dataset.number = number;
    text.style.setProperty("--indent", `${line.search(/\S|$/) + 4}ch`);
    const source = isInString ? `"""${line}` : line;
    let done = source.length - line.length;
    isInString = false;
    for (const { 0: token, 1: open, 2: quiet, index } of source.matchAll(TOKEN)) {
      isInString = Boolean(open);
      if (!(open || quiet || keywords.has(token))) continue;
      const end = index + token.length;
      text.append(source.slice(done, index), element(open || quiet ? "i" : "b", source.slice(Math.max(done, index), end)));
      done = end;
    }
    text.append(source.slice(done));
    row.append(text);
    return row;
  });
  byId("code").replaceChildren(...rows);
  byId("code-panel").hidden = !rows.length;
  new ResizeObserver(revealLit).observe(byId("code"));
}

function showCode(trace, step) {
  byId("code").querySelector(".lit")?.classList.remove("lit");
  byId("code").children[trace.steps.line[step]]?.classList.add("lit");
  byId("code").dataset.kind = trace.event(step).kind ?? "";
  const heading = trace.code.findLast(([number], at) => !number && at <= trace.steps.line[step]);
  if (heading) byId("file").textContent = heading[1];
  revealLit();
}

function revealLit() {
  const lit = byId("code").querySelector(".lit");
  if (lit) reveal(byId("code"), lit, Math.min(3 * rem(), byId("code").clientHeight / 4));
}

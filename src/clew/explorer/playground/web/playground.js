// The playground: a menu of programs, each with the edits made to it, and Run.

const MINE = "My program";
const LINKED = "From a link";
const LONGEST_LINKED = 200000; // bytes of source
const settings = JSON.parse(byId("settings").textContent);
const originals = { ...settings.examples, [MINE]: "# Write a function that calls itself, and call it.\n" };
const drafts = new Map(); // as well as in the browser's storage, which may be off
const editor = new Editor(byId("source"), byId("gutter"), keepEdit);
const runner = new Runner(settings.pyodide);
const menu = byId("programs");
const say = (text) => (byId("status").textContent = text);
const draftOf = (title) => drafts.get(title) ?? stored(`draft.${title}`);

function keepEdit() {
  drafts.set(menu.value, editor.text);
  if (stored(`draft.${menu.value}`, editor.text) !== editor.text) {
    say("This browser will not keep your edits. Use Link to save them.");
  }
  remember();
}

// The address names the program, so that each tab comes back to its own. A link is now out of date.
function remember() {
  stored("program", menu.value);
  if (location.hash || history.state !== menu.value) {
    history.replaceState(menu.value, "", location.pathname + location.search);
  }
}

function open(title, text = draftOf(title) ?? originals[title]) {
  if (![...menu.options].some((option) => option.value === title)) menu.add(new Option(title));
  if (!byId("stop").disabled) stop();
  menu.value = title;
  editor.text = text;
  byId("reset").disabled = !(title in originals);
  offerFunctions([]);
  byId("output").replaceChildren();
  showPage(null, "Press Run to see this program search.");
  say("");
}

// Reset is an edit like any other, so it can be undone.
function reset() {
  editor.area.focus();
  editor.area.select();
  editor.insert(originals[menu.value]);
}

async function piped(bytes, transform) {
  const reader = new Blob([bytes]).stream().pipeThrough(transform).getReader();
  const chunks = [];
  for (let size = 0, next; !(next = await reader.read()).done; chunks.push(next.value)) {
    if ((size += next.value.length) > LONGEST_LINKED) throw new RangeError("too long");
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

async function makeLink() {
  const source = new TextEncoder().encode(editor.text);
  if (source.length > LONGEST_LINKED) return say(`A link holds at most ${commas(LONGEST_LINKED)} bytes.`);
  const bytes = await piped(source, new CompressionStream("deflate"));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  history.replaceState(menu.value, "", `#code=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`);
  say("The address now holds your program.");
  await navigator.clipboard?.writeText(location.href).then(() => say("A link to your program is copied."), () => {});
}

// A link's program is only shown. It replaces no draft until it is edited.
async function followLink() {
  const [, packed] = /^#code=(.*)/.exec(location.hash) ?? [];
  if (packed === undefined) return;
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    originals[LINKED] = new TextDecoder().decode(await piped(bytes, new DecompressionStream("deflate")));
    open(LINKED, originals[LINKED]);
    say("This program came from a link. Read it before you run it.");
  } catch {
    say(`This link is cut short or damaged, or holds more than ${commas(LONGEST_LINKED)} bytes.`);
  }
}

// A new frame each time, since loading into the old one would add to the browser's history.
function showPage(page, excuse) {
  const frame = Object.assign(element("iframe"), { title: "The explorer", srcdoc: page ?? "" });
  frame.setAttribute("sandbox", "allow-scripts allow-downloads");
  byId("explorer").replaceChildren(page ? frame : element("p", excuse));
}

function offerFunctions(names, isShown = true) {
  const [list, chosen] = [byId("function"), byId("function").value];
  const all = names.length && chosen ? [...new Set([...names, chosen])] : names;
  list.replaceChildren(new Option("Every function", ""), ...all.map((name) => new Option(name)));
  list.value = all.includes(chosen) ? chosen : "";
  list.hidden = !list.value && all.length < (isShown ? 2 : 1);
}

function setRunning(isRunning, status) {
  byId("run").disabled = isRunning;
  byId("stop").disabled = !isRunning;
  say(status);
}

function print(text, className = "") {
  byId("output").append(element("span", text, className));
  print.pending ||= requestAnimationFrame(() => {
    print.pending = 0;
    byId("output").scrollTop = byId("output").scrollHeight;
  });
}

function run() {
  if (byId("run").disabled) return;
  const source = editor.text;
  byId("output").replaceChildren();
  editor.mark(0);
  showPage(null, "Running…");
  setRunning(true, runner.worker ? "Running…" : "Loading Python…");
  runner.run(source, byId("function").value, ({ started, printed, answer, failure }) => {
    if (started) say("Running…");
    if (printed) print(printed);
    if (answer) finish(answer, source);
    if (failure) finish({ error: failure, functions: [] }, source);
  });
}

function finish({ page, excuse, functions, error, line }, source) {
  if (error) print(error, "error");
  if (line && source === editor.text) editor.mark(line);
  offerFunctions(functions, Boolean(page));
  showPage(page, error ? "There is nothing to show yet: see the error." : `Nothing to show: ${excuse}.`);
  setRunning(false, line ? `There is an error at line ${line}.` : error ? "There is an error." : "Done.");
  if (page && !error) byId("explorer").scrollIntoView({ block: "nearest" });
}

function stop() {
  runner.stop();
  showPage(null, "The program was stopped.");
  setRunning(false, "Stopped.");
}

for (const title of Object.keys(originals)) menu.add(new Option(title));
if (draftOf(LINKED) !== null) menu.add(new Option(LINKED));
menu.onchange = () => (open(menu.value), remember());
byId("function").onchange = byId("run").onclick = run;
byId("stop").onclick = stop;
byId("reset").onclick = reset;
byId("share").onclick = makeLink;
addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run());
addEventListener("hashchange", followLink);
document.documentElement.className = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "";

const titles = Array.from(menu.options, (option) => option.value);
open([history.state, stored("program")].find((title) => titles.includes(title)) ?? titles[0]);
await followLink();
if (location.protocol === "file:") say("A browser runs Python only from a web server: see clew playground --help.");
document.body.dataset.ready = "";

// The player: one step number, and everything on the page kept in step with it.

const SPEEDS = [0.5, 1, 2, 5, 10, 30, 100, 1000, 10000];
const trace = new Trace(await unpack(byId("trace").textContent));
const board = new Board(trace.film, byId("board"));
const tree = new Tree(trace, byId("tree"), jump);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
let step = 0;
let dark = prefersDark.matches;
let playing = 0; // the pending animation frame
let linking = 0; // the pending update of the address

function show(wanted) {
  step = Math.max(0, Math.min(trace.length - 1, wanted));
  const frames = trace.stack(step);
  const event = trace.event(step);
  const last = step === trace.length - 1;
  const frame = trace.steps.frame[step];
  board.show(frame, dark);
  byId("board").toggleAttribute("hidden", !frame);
  byId("plain").hidden = Boolean(frame);
  if (!frame) showPlain(trace, step, frames);
  byId("story").className = event.kind ?? (event.leaves ? "back" : "");
  byId("sentence").textContent = trace.sentence(step);
  const remark = event.tests || event.nodes ? board.caption : "";
  byId("caption").textContent = last && trace.cut ? "The trace is cut here." : remark;
  showCounts(trace, step, frames);
  showStack(trace, step, frames, jump);
  showCode(trace, step);
  tree.show(step);
  showPosition(last);
}

function showPosition(last) {
  byId("scrub").value = step + 1;
  byId("link").textContent = `step ${commas(step + 1)} of ${commas(trace.length)}`;
  byId("next-solution").disabled = !(trace.solutionSteps.at(-1) > step);
  byId("first").disabled = byId("back").disabled = !step;
  byId("forward").disabled = byId("last").disabled = byId("out").disabled = last;
  document.body.dataset.step = step + 1;
  if (location.protocol === "about:") return; // inside a notebook, the page has no address
  byId("link").href = `#step=${step + 1}`;
  clearTimeout(linking); // browsers limit how often the address may change
  linking = setTimeout(() => history.replaceState(null, "", `#step=${step + 1}`), 150);
}

function jump(wanted) {
  pause();
  show(wanted);
}

function pause() {
  cancelAnimationFrame(playing);
  playing = 0;
  byId("play").setAttribute("aria-pressed", false);
  byId("story").setAttribute("aria-live", "polite");
}

function play() {
  if (playing) return pause();
  show(step === trace.length - 1 ? 0 : step + 1);
  let [before, due] = [performance.now(), 0];
  const tick = (now) => {
    due += (Math.min(now - before, 250) / 1000) * byId("speed").value;
    before = now;
    if (due >= 1) show(step + Math.floor(due));
    due %= 1;
    if (step === trace.length - 1) pause();
    else playing = requestAnimationFrame(tick);
  };
  playing = requestAnimationFrame(tick);
  byId("play").setAttribute("aria-pressed", true);
  byId("story").setAttribute("aria-live", "off");
}

function toggle(id, setting) {
  tree.layout[setting] = !tree.layout[setting];
  tree.layout.opened.clear();
  tree.layout.spread.clear();
  byId(id).setAttribute("aria-pressed", tree.layout[setting]);
  tree.show();
}

function enlarge() {
  byId("enlarge").setAttribute("aria-pressed", document.body.classList.toggle("large"));
}

function setTheme(wanted) {
  dark = wanted;
  document.documentElement.className = dark ? "dark" : "";
  board.show(board.frame, dark);
}

function changeSpeed(by) {
  const menu = byId("speed");
  menu.selectedIndex = Math.max(0, Math.min(SPEEDS.length - 1, menu.selectedIndex + by));
}

function saveTree() {
  const href = URL.createObjectURL(new Blob([tree.toSvg()], { type: "image/svg+xml" }));
  Object.assign(element("a"), { href, download: `tree-step-${step + 1}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function followLink(address) {
  const wanted = Number(/#step=(\d+)$/.exec(address)?.[1] ?? 1) - 1;
  if (wanted !== step) jump(wanted);
}

const ACTIONS = {
  first: [["Home"], () => jump(0)],
  back: [["ArrowLeft", "PageUp"], () => jump(step - 1)],
  play: [[" "], play],
  forward: [["ArrowRight", "PageDown"], () => jump(step + 1)],
  last: [["End"], () => jump(trace.length - 1)],
  out: [["ArrowUp"], () => jump(Math.max(step + 1, trace.lastStep[trace.stack(step).at(-1)] ?? 0))],
  "next-solution": [["n"], () => jump(trace.solutionSteps.find((at) => at > step) ?? step)],
  previous: [["p"], () => jump(trace.solutionSteps.findLast((at) => at < step) ?? step)],
  slower: [["["], () => changeSpeed(-1)],
  faster: [["]"], () => changeSpeed(1)],
  fold: [["f"], () => toggle("fold", "folds")],
  ahead: [["a"], () => toggle("ahead", "ahead")],
  "zoom-in": [["+", "="], () => tree.zoom(1.3)],
  "zoom-out": [["-"], () => tree.zoom(1 / 1.3)],
  fit: [["0"], () => Object.assign(tree, { mode: tree.mode === "follow" ? "fit" : "follow" }).render()],
  enlarge: [["b"], enlarge],
  theme: [["d"], () => setTheme(!dark)],
  save: [[], saveTree],
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // Space presses a button that was reached with Tab, and an open menu has its own arrows.
  if (event.key === " " && event.target.tagName === "BUTTON") return;
  if (event.target.tagName === "SELECT" && /^Arrow(Up|Down)$/.test(event.key)) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const entry = Object.values(ACTIONS).find(([keys]) => keys.includes(key));
  if (!entry) return;
  event.preventDefault();
  entry[1]();
}

for (const [id, [, action]] of Object.entries(ACTIONS)) {
  byId(id)?.addEventListener("click", (event) => {
    if (event.detail) event.currentTarget.blur(); // after a mouse click, space still plays
    action();
  });
}
byId("speed").append(...SPEEDS.map((n) => new Option(`${commas(n)} / s`, n, false, n === 2)));
byId("scrub").oninput = (event) => jump(event.target.value - 1);
addEventListener("keydown", onKey);
addEventListener("hashchange", (event) => followLink(event.newURL));
prefersDark.onchange = () => setTheme(prefersDark.matches);

if (trace.cut) {
  const text = `This trace is cut after ${commas(trace.length)} steps, because ${trace.cut}.`;
  byId("cut").textContent = `${text} There is more, which the counts leave out.`;
  byId("cut").hidden = false;
}
if (trace.isCalls) document.querySelector("#tree-panel h2").textContent = "Call tree";
if (trace.steps.event.some((event) => trace.events[event].name === "QUEUE")) {
  document.querySelector("#stack-panel h2").textContent = "Path to this state";
}
if (trace.film.back.length === 1) {
  document.querySelector("#board-panel h2").textContent = trace.isCalls ? "This call" : "Position";
  byId("enlarge").hidden = true;
}
document.body.className = trace.isCalls ? "calls" : "search";
byId("next-solution").hidden = trace.isCalls;
buildCode(trace);
buildLegend(trace);
buildTrack(trace);
setTheme(dark);
show(0);
followLink(location.hash);

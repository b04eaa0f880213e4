// The player: one step number, and everything on the page kept in step with it.

const SPEEDS = [0.5, 1, 2, 5, 10, 30, 100, 1000, 10000];
const LINKS_APART = 350; // milliseconds; browsers limit how often the address may change
const trace = new Trace(await unpack(byId("trace").textContent));
const variables = trace.isCalls ? new Variables(trace) : null;
const board = new Board(trace.film, byId("board"));
const tree = new Tree(trace, byId("tree"), jump);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const hasAddress = location.protocol !== "about:"; // as it has not in a notebook
let stops = trace.mainSteps; // the steps that the controls move between
let place = 0; // among the stops
let step = 0;
let dark = false;
let playing = 0; // the pending animation frame
let linking = 0; // the pending update of the address

function show(wanted) {
  place = clamp(wanted, 0, stops.length - 1);
  step = stops[place];
  const earlier = stops[place - 1] ?? step;
  board.show(trace.steps.frame[step], dark);
  showStory(trace, step, board.caption, isLast());
  showCounts(trace, step);
  showData(trace, variables, step, earlier, Boolean(board.box));
  showStack(trace, variables, step, earlier);
  showCode(trace, step);
  tree.show(step);
  showPosition();
}

const isLast = () => place === stops.length - 1;
const isByLine = () => stops !== trace.mainSteps;
const fragment = () => `#step=${place + 1}${isByLine() ? "&by=line" : ""}`;

function showPosition() {
  Object.assign(byId("scrub"), { max: stops.length, value: place + 1 });
  byId("link").textContent = `step ${commas(place + 1)} of ${commas(stops.length)}`;
  byId("next-solution").disabled = !(trace.solutionSteps.at(-1) > step);
  byId("previous-solution").disabled = !(trace.solutionSteps[0] < step);
  byId("first").disabled = byId("back").disabled = !place;
  byId("forward").disabled = byId("last").disabled = byId("out").disabled = isLast();
  document.body.dataset.step = place + 1;
  updateAddress();
}

function updateAddress() {
  if (!hasAddress || linking || (location.hash || "#step=1") === fragment()) return;
  history.replaceState(null, "", fragment());
  linking = setTimeout(() => ((linking = 0), updateAddress()), LINKS_APART);
}

async function copyLink() {
  const address = location.href.split("#")[0] + fragment();
  try {
    await navigator.clipboard.writeText(address);
    toast("A link to this step is copied.");
  } catch {
    toast(`The link to this step is ${address}`);
  }
}

function move(wanted) {
  pause();
  show(wanted);
}

function jump(wantedStep) {
  move(placeOf(stops, wantedStep));
}

function stepOut() {
  const ends = trace.stack(step).map((node) => trace.lastStep[node]);
  move(Math.max(place + 1, placeOf(stops, ends.findLast((end) => end > step) ?? step)));
}

function stepByLine(isOn) {
  stops = isOn ? new Int32Array(trace.length).map((_, at) => at) : trace.mainSteps;
  byId("lines").setAttribute("aria-pressed", isOn);
}

function toggleLines() {
  if (!trace.isCalls) return;
  stepByLine(!isByLine());
  jump(step);
}

function pause() {
  cancelAnimationFrame(playing);
  playing = 0;
  byId("play").setAttribute("aria-pressed", false);
  byId("story").setAttribute("aria-live", "polite");
}

function play() {
  if (playing) return pause();
  show(isLast() ? 0 : place + 1);
  let [before, due] = [performance.now(), 0];
  const tick = (now) => {
    due += (Math.min(now - before, 250) / 1000) * byId("speed").value;
    before = now;
    if (due >= 1) show(place + Math.floor(due));
    due %= 1;
    if (isLast()) pause();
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

// With nothing chosen, the theme is the one that was chosen last time, or else the system's.
function setTheme(chosen) {
  dark = (stored("theme", chosen) ?? chosen ?? (prefersDark.matches ? "dark" : "")) === "dark";
  document.documentElement.className = dark ? "dark" : "";
  board.show(board.frame, dark);
}

function changeSpeed(by) {
  byId("speed").selectedIndex = clamp(byId("speed").selectedIndex + by, 0, SPEEDS.length - 1);
}

function saveTree() {
  const href = URL.createObjectURL(new Blob([tree.toSvg()], { type: "image/svg+xml" }));
  Object.assign(element("a"), { href, download: `tree-step-${place + 1}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  if (tree.isTooLargeToSave) toast("The tree is too large for one picture, so this is the part around the current node.");
}

function followLink(address) {
  const [, number = 1, byLine] = /#step=(\d+)(&by=line)?$/.exec(address) ?? [];
  stepByLine(Boolean(byLine) && trace.isCalls);
  move(number - 1);
}

const ACTIONS = {
  first: [["Home"], () => move(0)],
  back: [["ArrowLeft", "PageUp"], () => move(place - 1)],
  play: [[" "], play],
  forward: [["ArrowRight", "PageDown"], () => move(place + 1)],
  last: [["End"], () => move(Infinity)],
  out: [["ArrowUp"], stepOut],
  lines: [["l"], toggleLines],
  "next-solution": [["n"], () => jump(trace.solutionSteps.find((at) => at > step) ?? step)],
  "previous-solution": [["p"], () => jump(trace.solutionSteps.findLast((at) => at < step) ?? step)],
  slower: [["["], () => changeSpeed(-1)],
  faster: [["]"], () => changeSpeed(1)],
  fold: [["f"], () => toggle("fold", "folds")],
  ahead: [["a"], () => toggle("ahead", "ahead")],
  "zoom-in": [["+", "="], () => tree.zoom(1.3)],
  "zoom-out": [["-"], () => tree.zoom(1 / 1.3)],
  fit: [["0"], () => Object.assign(tree, { mode: tree.mode === "follow" ? "fit" : "follow" }).render()],
  "board-in": [[], () => board.zoom(1.5)],
  "board-out": [[], () => board.zoom(1 / 1.5)],
  "board-fit": [[], () => board.zoom(0)],
  enlarge: [["b"], enlarge],
  theme: [["d"], () => setTheme(dark ? "light" : "dark")],
  explain: [["?"], () => byId("help").showModal()],
  save: [[], saveTree],
  link: [[], copyLink],
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("help").open) return;
  // Space presses a button that was reached with Tab, and a menu or a list has its own arrows.
  if (event.key === " " && event.target.tagName === "BUTTON") return;
  if (event.target.matches("select, .scrolls:focus-visible") && /^Arrow(Up|Down)$/.test(event.key)) return;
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
// A press pauses, so that what is under the pointer is still there at the release.
for (const id of ["stack", "tree"]) {
  byId(id).addEventListener("pointerdown", (event) => event.button || pause());
}
byId("stack").onclick = (event) => {
  const target = event.target.closest("[data-goto]");
  if (event.detail) document.activeElement.blur();
  if (target && !target.disabled) jump(Number(target.dataset.goto));
};
byId("speed").append(...SPEEDS.map((n) => new Option(`${commas(n)} / s`, n, false, n === 2)));
byId("scrub").oninput = (event) => move(event.target.value - 1);
byId("link").disabled = !hasAddress;
addEventListener("keydown", onKey);
addEventListener("hashchange", (event) => followLink(event.newURL));
prefersDark.onchange = () => setTheme();

buildHeadings(trace);
buildCode(trace);
buildLegend(trace);
buildTrack(trace);
setTheme();
followLink(location.hash);
if (variables) {
  const redraw = () => showData(trace, variables, step, stops[place - 1] ?? step, Boolean(board.box));
  new ResizeObserver(redraw).observe(byId("board-panel"));
}

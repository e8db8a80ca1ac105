// Handles the mouse and the keyboard, and starts the page.
function draw() {
  const focused = document.activeElement;
  drawSlider();
  drawTicks();
  drawLanes();
  drawGraph();
  drawDetails();
  if (!focused.isConnected) byId("lanes").focus({ preventScroll: true });
}

function select(lane) {
  if (!lane) return;
  view.lane = lane;
  if (!view.lanes.includes(lane)) clearFilters();
  revealLane();
  draw();
}

function goTo(frame) {
  if (!frame) return;
  view.moment = frame.moment;
  select(frame.lane);
}

// Moves the time, and keeps the selection.
function seek(frame) {
  view.moment = frame?.moment ?? view.moment;
  draw();
}

const after = (list) => list[indexAt(list, view.moment) + 1];
const before = (list) => list[indexAt(list, view.moment - 1)];
const isPressed = (id) => byId(id).ariaPressed === "true";

function marked() {
  const kinds = MARKS.some(isPressed) ? MARKS.filter(isPressed) : MARKS;
  return view.frames.filter((frame) => kinds.includes(frame.mark));
}

function stepLanes(steps) {
  const index = view.lanes.indexOf(view.lane) + steps;
  select(view.lanes[Math.max(0, Math.min(index, view.lanes.length - 1))]);
}

function zoom(factor) {
  view.zoom = Math.max(1, Math.min(view.zoom * factor, view.frames.length / 4));
  draw();
}

function toggleBaseline() {
  view.baseline = view.baseline === undefined ? view.moment : undefined;
  draw();
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const marks = MARKS.filter(isPressed);
  view.lanes = sortedLanes.filter(
    (lane) =>
      (!marks.length || marks.some((mark) => lane.marks.has(mark))) &&
      (view.related?.has(lane) ?? true) &&
      matches(lane, words),
  );
  const shown = new Set(view.lanes);
  view.frames = frames.filter((frame) => shown.has(frame.lane));
  view.zoom = 1;
  if (!shown.has(view.lane)) view.lane = view.lanes[0];
  byId("related").ariaPressed = Boolean(view.related);
  byId("shown").textContent =
    `${view.lanes.length.toLocaleString("en")} of ${counted(sortedLanes.length, "lane")}; ` +
    "quiet periods are shortened";
  placeFrames();
  revealLane();
  draw();
}

function clearFilters(related) {
  byId("search").value = "";
  for (const mark of MARKS) byId(mark).ariaPressed = false;
  view.related = related;
  filter();
}

function showRelated() {
  if (view.lane) clearFilters(relatives());
}

function setDark(dark) {
  document.documentElement.classList.toggle("dark", dark);
  colours.clear();
  draw();
}

const KEYS = new Map([
  ["ArrowLeft", () => goTo(before(view.frames))],
  ["ArrowRight", () => goTo(after(view.frames))],
  ["Home", () => seek(view.frames[0])],
  ["End", () => seek(view.frames.at(-1))],
  ["ArrowUp", () => stepLanes(-1)],
  ["ArrowDown", () => stepLanes(1)],
  ["PageUp", () => stepLanes(-20)],
  ["PageDown", () => stepLanes(20)],
  ["[", () => goTo(before(view.lane?.frames ?? []))],
  ["]", () => goTo(after(view.lane?.frames ?? []))],
  ["p", () => goTo(before(marked()))],
  ["n", () => goTo(after(marked()) ?? marked()[0])],
  ["-", () => zoom(1 / 2)],
  ["+", () => zoom(2)],
  ["=", () => zoom(2)],
  ["b", toggleBaseline],
  ["/", () => byId("search").select()],
  ["Escape", () => clearFilters()],
]);

function onKey(event) {
  if (event.metaKey || event.ctrlKey !== event.altKey) return; // Ctrl+Alt is AltGr: allow it
  if (event.target === byId("search")) {
    if (event.key === "Enter" || event.key === "ArrowDown") byId("lanes").focus();
    return;
  }
  const scrolls = byId("details").contains(event.target) && /Up|Down|Home|End/.test(event.key);
  if (scrolls || !KEYS.has(event.key)) return;
  event.preventDefault();
  KEYS.get(event.key)();
}

function listen() {
  const on = (id, type, action) => byId(id).addEventListener(type, action);
  const buttons = {
    back: "ArrowLeft", forward: "ArrowRight", "next-mark": "n", "zoom-out": "-", "zoom-in": "+",
  };
  for (const [id, key] of Object.entries(buttons)) on(id, "click", KEYS.get(key));
  for (const mark of MARKS) {
    on(mark, "click", () => {
      byId(mark).ariaPressed = !isPressed(mark);
      filter();
    });
  }
  on("related", "click", () => (view.related ? clearFilters() : showRelated()));
  on("theme", "click", () => setDark(!document.documentElement.classList.contains("dark")));
  on("search", "input", filter);
  on("slider", "input", () => seek(nearest(view.frames, byId("slider").valueAsNumber)));
  on("lanes", "scroll", drawLanes);
  addEventListener("keydown", onKey);
  addEventListener("resize", draw);
}

// The page opens at the first error, drift or replacement, or else at the last event.
function start() {
  const resources = sortedLanes.filter((lane) => lane.isResource).length;
  byId("summary").textContent =
    `${counted(resources, "resource")}, ${counted(frames.length, "event")}`;
  byId("digest").textContent = `log ${data.log}, digest ${data.digest.slice(0, 12)}`;
  byId("digest").title = data.digest;
  for (const mark of MARKS) {
    byId(mark).lastChild.textContent = frames.filter((frame) => frame.mark === mark).length;
  }
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  prefersDark.addEventListener("change", () => setDark(prefersDark.matches));
  setDark(prefersDark.matches);
  listen();
  filter();
  goTo(marked()[0]);
}

start();

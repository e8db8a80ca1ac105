// Draws the page's frame, listens to the mouse and the keyboard, and starts the page.
const notices = new Map();

// Shows a line above the page, in place of the last one on that subject.
function notify(subject, words) {
  notices.set(subject, words);
  const lines = [...notices.values()].filter(Boolean);
  render(byId("notices"), lines, () => lines.map((line) => element("p", "", line)));
}

function drawHeader() {
  const resources = sortedLanes.length - Boolean(laneByKey.get("")?.frames.length);
  const later = frames.length - 1 - indexAt(frames, view.moment);
  byId("summary").textContent = `${counted(resources, "resource")}, ${counted(frames.length, "event")}`;
  byId("live").ariaPressed = !view.pinned;
  byId("live").textContent = view.pinned ? `Go live (${later.toLocaleString("en")} later)` : "Live";
  if (byId("search").value !== view.query) byId("search").value = view.query;
  for (const mark of MARKS) {
    byId(mark).ariaPressed = view.only.includes(mark);
    byId(mark).lastChild.textContent = markedLanes[mark].size.toLocaleString("en");
    byId(mark).title = `${counted(markedLanes[mark].size, "resource")} with this mark`;
  }
  byId("related").ariaPressed = Boolean(view.related);
  byId("shown").textContent =
    `${view.lanes.length.toLocaleString("en")} of ${counted(sortedLanes.length, "lane")}; ` +
    "quiet periods are shortened";
}

// A wide screen always shows the timeline, so there that pane means the details.
function drawPanes() {
  const pane = view.pane === "timeline" && !phone.matches ? "resource" : view.pane;
  document.body.dataset.pane = pane;
  for (const each of PANES) byId(`show-${each}`).ariaPressed = each === pane;
  surveyAttention();
  byId("needy").textContent = attention.count ? attention.count.toLocaleString("en") : "";
  document.title = `${attention.count ? `(${attention.count}) ` : ""}refold ${byId("mode").textContent}`;
  if (pane === "attention") drawAttention();
  if (pane === "differences") drawDifferences();
}

function draw() {
  const focused = document.activeElement;
  drawHeader();
  drawPanes();
  drawSlider();
  drawTicks();
  drawLanes();
  drawDetails();
  drawGraph();
  if (!focused.isConnected) byId("lanes").focus({ preventScroll: true });
}

function setDark(dark) {
  document.documentElement.classList.toggle("dark", dark);
  colours.clear();
}

const KEYS = new Map([
  ["ArrowLeft", () => stepBack(view.frames)],
  ["ArrowRight", () => stepOn(view.frames)],
  ["Home", () => seek(view.frames[0])],
  ["End", follow],
  ["ArrowUp", () => stepLanes(-1)],
  ["ArrowDown", () => stepLanes(1)],
  ["PageUp", () => stepLanes(-20)],
  ["PageDown", () => stepLanes(20)],
  ["[", stepBackInLane],
  ["]", () => stepOn(ownFrames())],
  ["p", () => goTo(previousMark())],
  ["n", () => goTo(nextMark())],
  ["-", () => zoom(1 / 2)],
  ["+", () => zoom(2)],
  ["=", () => zoom(2)],
  ["a", () => showPane("attention")],
  ["b", toggleBaseline],
  ["d", () => showPane("differences")],
  ["/", () => byId("search").select()],
  ["Escape", () => clearFilters()],
]);

function onKey(event) {
  if (event.metaKey || event.ctrlKey !== event.altKey) return; // Ctrl+Alt is AltGr: allow it
  if (event.target === byId("search")) {
    if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    byId("search").blur();
    byId("lanes").focus();
    return event.key === "Escape" ? clearFilters() : finishSearch();
  }
  const scrolls = byId("panel").contains(event.target) && /Up|Down|Home|End/.test(event.key);
  if (scrolls || !KEYS.has(event.key)) return;
  event.preventDefault();
  KEYS.get(event.key)();
}

function listen() {
  const on = (id, type, action) => byId(id).addEventListener(type, action);
  const buttons = {
    back: "ArrowLeft", forward: "ArrowRight", "next-mark": "n", "zoom-out": "-", "zoom-in": "+",
    earlier: "[", later: "]", live: "End",
  };
  for (const [id, key] of Object.entries(buttons)) on(id, "click", KEYS.get(key));
  for (const mark of MARKS) on(mark, "click", () => toggleFilter(mark));
  for (const pane of PANES) on(`show-${pane}`, "click", () => showPane(pane));
  on("related", "click", () => clearFilters(view.related || !view.lane ? undefined : relatives()));
  on("current", "click", () => goTo(view.moment));
  on("theme", "click", () => {
    setDark(!document.documentElement.classList.contains("dark"));
    draw();
  });
  on("search", "input", () => typeSearch(byId("search").value));
  on("slider", "input", () => seek(nearest(view.frames, byId("slider").valueAsNumber)));
  on("lanes", "scroll", drawLanes);
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", flushAddress); // before a link leaves this entry of the history
  addEventListener("popstate", openAddress);
  addEventListener("resize", draw);
  prefersDark.addEventListener("change", draw);
}

function start(records, digest) {
  addRecords(records);
  if (!source.live) source.now = frames.at(-1)?.clock ?? 0;
  byId("digest").textContent = `log ${source.log}${digest ? `, digest ${digest.slice(0, 12)}` : ""}`;
  byId("digest").title = digest ?? "";
  listen();
  openAddress();
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setDark(prefersDark.matches));
setDark(prefersDark.matches);

const data = JSON.parse(byId("data").textContent);
Object.assign(source, { live: !data, log: data?.log, teamFlags: new Map(data?.teamFlags) });
byId("mode").textContent = data ? "replay" : "ui";
byId("live").hidden = Boolean(data);
if (data) start(data.records, data.digest);
else poll();

// What the keys, the buttons and the address do to the view.

// Ends every action. The details start at their top again if they are of something else now.
function show({ isJump = false, fromAddress = false } = {}) {
  const panel = byId("panel"), { lane, pane } = view, frame = lane && frameAt(lane, view.moment);
  const was = panel.showing ?? {};
  if (was.lane !== lane) view.room = new Map([...view.room].filter(([name]) => !/^(graph|Use)/.test(name)));
  if (!fromAddress) notify("link", "");
  draw();
  if (was.lane !== lane || was.pane !== pane) revealLane();
  if (was.pane !== pane || (pane !== "differences" && (was.lane !== lane || was.frame !== frame))) panel.scrollTop = 0;
  panel.showing = { lane, frame, pane };
  if (!fromAddress) writeAddress(isJump);
}

function choose(lane) {
  view.lane = lane;
  if (lane.frames.length && !view.shown.has(lane)) dropFilters();
}

function select(lane) {
  choose(lane);
  view.pane = "resource";
  show({ isJump: true });
}

// Jumps to an event and its resource.
function goTo(frame) {
  if (!frame) return;
  view.pinned = frame;
  select(frame.lane);
}

// Moves the time, and keeps the selection.
function seek(frame) {
  view.pinned = frame ?? view.pinned;
  show();
}

function follow() {
  view.pinned = undefined;
  show({ isJump: true });
}

function showPane(pane) {
  view.pane = pane;
  show({ isJump: true });
}

const stepBack = (list) => seek(view.moment && frameBefore(list, view.moment));
const stepOn = (list) => seek(frameAfter(list, view.moment));
const ownFrames = () => view.lane?.frames ?? [];

function stepBackInLane() {
  const current = view.lane && frameAt(view.lane, view.moment);
  seek(current && frameBefore(ownFrames(), current));
}

// Of the frames that `pick` takes from each kind of mark's list, the first or the last.
function markedFrame(pick, end) {
  const kinds = view.only.length ? view.only : MARKS;
  return kinds.flatMap((kind) => pick(view.marked[kind]) ?? []).sort(inOrder).at(end);
}

const firstMark = () => markedFrame((list) => list[0], 0);
const nextMark = () => markedFrame((list) => frameAfter(list, view.moment), 0) ?? firstMark();
const previousMark = () => markedFrame((list) => frameBefore(list, view.moment), -1);

function stepLanes(steps) {
  const index = Math.max(0, Math.min(rowOf(view.lane) + steps, view.lanes.length - 1));
  view.lane = view.lanes[index] ?? view.lane;
  if (view.pane === "attention") view.pane = "timeline";
  show();
}

function zoom(factor) {
  view.zoom = Math.max(1, Math.min(view.zoom * factor, view.frames.length / 4));
  draw();
}

function toggleBaseline() {
  view.baseline = view.baseline ? undefined : view.moment;
  show();
}

function dropFilters(related) {
  Object.assign(view, { only: [], related });
  setQuery("");
  applyFilters();
}

function clearFilters(related) {
  dropFilters(related);
  show();
  revealLane();
}

// Turning a filter on also goes to the nearest such mark, if the lane is still to be seen.
function toggleFilter(mark) {
  const isOn = !view.only.includes(mark);
  view.only = MARKS.filter((each) => (each === mark ? isOn : view.only.includes(each)));
  applyFilters();
  const list = view.marked[mark], frame = isOn && (list[indexAt(list, view.moment)] ?? list[0]);
  if (frame) Object.assign(view, { pinned: frame, lane: frame.lane, pane: "timeline" });
  show({ isJump: true });
  revealLane();
}

function typeSearch(query) {
  setQuery(query);
  applyFilters();
  if (search.words.length) Object.assign(view, { lane: bestMatch() ?? view.lane, pane: "timeline" });
  show();
  revealLane();
}

// Goes to the time that was typed, or to the selected resource's last event that has the words.
function finishSearch() {
  const time = parseTime(view.query), current = view.lane && frameAt(view.lane, view.moment);
  if (!Number.isNaN(time)) {
    Object.assign(view, { pinned: frameAtTime(time) ?? frames[0], pane: "timeline" });
  } else if (search.words.length && !(current && frameMatches(current))) {
    view.pinned = ownFrames().findLast(frameMatches) ?? view.pinned;
  }
  show({ isJump: true });
  byId("details").querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

// Without a fragment, a live page opens on what needs a person, and a file at its first mark.
function openAddress() {
  const missing = readAddress();
  applyFilters();
  if (location.hash.length <= 1 && source.live) view.pane = "attention";
  else if (location.hash.length <= 1) Object.assign(view, { pinned: firstMark(), pane: "timeline" });
  surveyAttention();
  const [needy] = attention.groups.flatMap(([, , items]) => items.slice(0, 1));
  view.lane ??= (view.pinned ?? (view.pane === "attention" ? needy : undefined))?.lane ?? bestMatch();
  notify("link", missing);
  show({ fromAddress: true });
}

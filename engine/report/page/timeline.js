// Draws the slider, the time axis and the lanes. Only lanes that are scrolled into view are in the
// document, so that thousands of resources stay fast.
const MARGIN = 12, TICK_ROOM = 115;

// A phone's row has the name above the lane, and larger marks. page.css has the same heights.
const rowHeight = () => (phone.matches ? 56 : 26);
const laneHeight = () => (phone.matches ? 34 : 26);
const markSize = () => (phone.matches ? 1.5 : 1);
const markReach = () => (phone.matches ? 24 : 7); // a click this near to a mark hits it

// Events come in bursts of milliseconds with days between them, so a gap's width grows with the
// logarithm of its duration. Gaps next to a mark get extra width, to keep marks apart. Each shown
// frame keeps both as running totals, so new frames leave the earlier ones alone.
function placeFrames(first) {
  const isMarked = (frame) => MARKS.includes(frame.mark);
  for (let index = first; index < view.frames.length; index++) {
    const frame = view.frames[index], previous = view.frames[index - 1];
    frame.gaps = previous ? previous.gaps + 1 + Math.log2(1 + (frame.clock - previous.clock) / 250) : 0;
    frame.wideGaps = previous ? previous.wideGaps + (isMarked(frame) || isMarked(previous)) : 0;
  }
}

// A shown frame's place on the axis, from 0 to 1.
function placeOfFrame(frame) {
  const last = view.frames.at(-1), extra = view.frames.length / (20 + 2 * last.wideGaps);
  return (frame.gaps + extra * frame.wideGaps) / (last.gaps + extra * last.wideGaps || 1);
}

function placeOf(moment) {
  const frame = view.frames[indexAt(view.frames, moment)];
  return frame ? placeOfFrame(frame) : 0;
}

function nearest(list, place) {
  const index = Math.max(0, lastIndex(list, (frame) => placeOfFrame(frame) <= place));
  const [before, after] = [list[index], list[index + 1]];
  return after && placeOfFrame(after) - place < place - placeOfFrame(before) ? after : before;
}

// [frame, x] for the last frame at each pixel, from just left of the axis to its right end. So the
// cost of drawing follows the width, and not the number of frames.
function* byPixel(list, axis) {
  const lastUpTo = (x) => lastIndex(list, (frame) => axis.xOf(frame) <= x);
  for (let index = Math.max(0, lastUpTo(-MARGIN)); index < list.length; index++) {
    const x = axis.xOf(list[index]);
    if (x > axis.width + MARGIN) return;
    index = Math.max(index, lastUpTo(Math.ceil(x)));
    yield [list[index], x];
  }
}

// Converts between places and pixels. Zooming leaves the current moment where it is.
function scale(zoom) {
  const width = byId("overview").clientWidth, span = (width - 2 * MARGIN) * zoom;
  const start = placeOf(view.moment) * (1 - 1 / zoom);
  return {
    width,
    x: (place) => MARGIN + (place - start) * span,
    xOf: (frame) => MARGIN + (placeOfFrame(frame) - start) * span,
    place: (x) => start + (x - MARGIN) / span,
  };
}

const colours = new Map();
function colour(name) {
  if (!colours.has(name)) {
    colours.set(name, getComputedStyle(document.body).getPropertyValue(`--${name}`));
  }
  return colours.get(name);
}

function penFor(canvas, width, height) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

function fill(pen, name, x, y, width, height) {
  pen.fillStyle = colour(name);
  pen.fillRect(x, y, width, height);
}

const SHAPES = {
  error: [[0, -7], [7, 6], [-7, 6]],
  drift: [[0, -7], [7, 0], [0, 7], [-7, 0]],
  replacement: [[-5, -5], [5, -5], [5, 5], [-5, 5]],
};

function drawMark(pen, mark, x, y) {
  const shape = SHAPES[mark], size = markSize();
  pen.beginPath();
  if (shape) for (const [dx, dy] of shape) pen.lineTo(x + dx * size, y + dy * size);
  else pen.arc(x, y, 3.5 * size, 0, 2 * Math.PI);
  pen.closePath();
  pen.lineWidth = shape ? 2 : 3;
  pen.strokeStyle = colour(shape ? "panel" : mark);
  pen.fillStyle = colour(shape ? mark : "panel");
  pen.stroke();
  pen.fill();
}

// Earlier kinds of mark are drawn over later ones.
function drawMarks(pen, marked, kinds, axis, y) {
  for (const kind of [...kinds].reverse()) {
    for (const [, x] of byPixel(marked[kind], axis)) drawMark(pen, kind, x, y);
  }
}

function drawLane(canvas, lane, axis) {
  const height = laneHeight(), pen = penFor(canvas, axis.width, height), end = axis.width - 4;
  const bars = [...byPixel(lane.frames, axis)].map(([frame, x]) => [frame, Math.round(Math.max(x, -2))]);
  fill(pen, "line", 0, height / 2, end, 0.5);
  bars.forEach(([frame, x], index) => {
    fill(pen, frame.phase, x, height / 2 - 5, Math.max(0, (bars[index + 1]?.[1] ?? end) - x), 10);
    fill(pen, frame.phase === "absent" ? "dim" : "panel", x, height / 2 - 5, 1, 10);
  });
  if (view.baseline) fill(pen, "dim", axis.x(placeOf(view.baseline)), 0, 1, height);
  fill(pen, "accent", axis.x(placeOf(view.moment)) - 1, 0, 2, height);
  drawMarks(pen, lane.marked, [...MARKS, "request"], axis, height / 2);
}

// The nearest mark within reach of a point, or else the nearest event.
function pointedAt(lane, x) {
  const axis = scale(view.zoom), distance = (frame) => Math.abs(axis.xOf(frame) - x);
  const marks = MARKS.flatMap((kind) => nearest(lane.marked[kind], axis.place(x)) ?? []);
  const [mark] = marks.filter((frame) => distance(frame) <= markReach()).sort((a, b) => distance(a) - distance(b));
  return mark ?? nearest(lane.frames, axis.place(x));
}

// Rows are reused, so that a click isn't lost when an event arrives in the middle of it.
function newRow() {
  const canvas = element("canvas"), name = element("div", "name"), node = element("div", "row", name, canvas);
  node.role = "option";
  name.addEventListener("click", () => select(node.lane));
  canvas.addEventListener("click", (event) => goTo(pointedAt(node.lane, event.offsetX)));
  canvas.addEventListener("mousemove", (event) => (canvas.title = visible(pointedAt(node.lane, event.offsetX).words)));
  return node;
}

function fillRow(node, index, axis) {
  const lane = view.lanes[index], phase = phaseAt(lane, view.moment), [name, canvas] = node.children;
  Object.assign(node, {
    lane, id: `lane-${index}`, ariaSelected: lane === view.lane, ariaLabel: visible(`${lane.label}, ${phase}`),
    ariaPosInSet: index + 1, ariaSetSize: view.lanes.length,
  });
  node.style.top = `${index * rowHeight()}px`;
  name.title = visible(lane.label);
  render(name, [lane.label, phase, view.query], () => [element("span", "", ...nameOf(lane))]);
  drawLane(canvas, lane, axis);
}

function sizeRows() {
  byId("rows").style.height = `${view.lanes.length * rowHeight()}px`;
}

function drawLanes() {
  sizeRows();
  const list = byId("lanes"), rows = byId("rows"), axis = scale(view.zoom);
  const first = Math.floor(list.scrollTop / rowHeight());
  const count = Math.min(view.lanes.length - first, Math.ceil(list.clientHeight / rowHeight()) + 1);
  while (rows.children.length > Math.max(0, count)) rows.lastChild.remove();
  while (rows.children.length < count) rows.append(newRow());
  [...rows.children].forEach((node, index) => fillRow(node, first + index, axis));
  const nothing = frames.length ? "Nothing matches." : "The journal has no events to show.";
  byId("nothing").textContent = view.lanes.length ? "" : nothing;
  list.setAttribute("aria-activedescendant", `lane-${rowOf(view.lane)}`);
}

function revealLane() {
  const list = byId("lanes"), top = rowOf(view.lane) * rowHeight();
  if (top < 0) return;
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + rowHeight() - list.clientHeight));
  drawLanes();
}

// The axis is not linear, so each tick stands at an event and shows that event's time.
function drawTicks() {
  const axis = scale(view.zoom), ticks = [];
  const days = new Set([view.frames[0], view.frames.at(-1)].map((frame) => dayOf(frame?.time)));
  for (let x = MARGIN - 1; ; x += TICK_ROOM) {
    const frame = view.frames[lastIndex(view.frames, (each) => axis.xOf(each) < x) + 1];
    if (!frame || (x = axis.xOf(frame)) > axis.width - 100) break;
    const withDay = stamp(frame.time).slice(5, 19).replace("T", " ");
    ticks.push(element("span", "", days.size > 1 ? withDay : timeOf(frame.time)));
    ticks.at(-1).style.left = `${x}px`;
  }
  byId("ticks").replaceChildren(...ticks);
}

function drawSlider() {
  const whole = scale(1), zoomed = scale(view.zoom), now = view.moment;
  const pen = penFor(byId("overview"), whole.width, 30);
  const [from, to] = [MARGIN, whole.width - MARGIN].map((x) => whole.x(zoomed.place(x)));
  fill(pen, "line", MARGIN, 13, whole.width - 2 * MARGIN, 4);
  fill(pen, "working", from, 13, to - from, 4);
  drawMarks(pen, view.marked, MARKS, whole, 15);
  byId("slider").value = placeOf(view.moment);
  if (!now) return;
  byId("slider").ariaValueText = visible(`${stamp(now.time)}, ${now.lane.label}: ${now.words}`);
  byId("current").textContent = visible(`${now.lane.label}: ${now.words}`);
  byId("now").textContent = timeOf(now.time);
  byId("day").textContent = `${dayOf(now.time)} UTC`;
}

// Draws the slider, the time axis and the lanes. Only lanes that are scrolled into view are in the
// document, so that thousands of resources stay fast.
const ROW = 26, MARGIN = 12, TICK_ROOM = 115;

// Gives each shown frame a `place` on the axis, from 0 to 1. Events come in bursts of milliseconds
// with days between them, so a gap's width grows with the logarithm of its duration. Gaps next to a
// mark get extra width, to keep marks apart.
function placeFrames() {
  const isMarked = (frame) => MARKS.includes(frame.mark);
  const extra = view.frames.length / (20 + 4 * view.frames.filter(isMarked).length);
  let place = 0;
  view.frames.forEach((frame, index) => {
    const previous = view.frames[index - 1];
    if (previous) {
      place += 1 + Math.log2(1 + (frame.clock - previous.clock) / 250);
      if (isMarked(frame) || isMarked(previous)) place += extra;
    }
    frame.place = place;
  });
  for (const frame of view.frames) frame.place /= place || 1;
}

const placeOf = (moment) => view.frames[indexAt(view.frames, moment)]?.place ?? 0;

function nearest(list, place) {
  const index = Math.max(0, lastIndex(list, (frame) => frame.place <= place));
  const [before, after] = [list[index], list[index + 1]];
  return after && after.place - place < place - before.place ? after : before;
}

// Converts between places and pixels. Zooming leaves the current moment where it is.
function scale(zoom) {
  const width = byId("ticks").clientWidth, span = (width - 2 * MARGIN) * zoom;
  const start = placeOf(view.moment) * (1 - 1 / zoom);
  return {
    width,
    x: (place) => MARGIN + (place - start) * span,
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
  const shape = SHAPES[mark];
  pen.beginPath();
  if (shape) for (const [dx, dy] of shape) pen.lineTo(x + dx, y + dy);
  else pen.arc(x, y, 3.5, 0, 2 * Math.PI);
  pen.closePath();
  pen.lineWidth = shape ? 2 : 3;
  pen.strokeStyle = colour(shape ? "panel" : mark);
  pen.fillStyle = colour(shape ? mark : "panel");
  pen.stroke();
  pen.fill();
}

// Earlier kinds of mark are drawn over later ones. Of each kind, at most one is drawn per pixel.
function drawMarks(pen, list, kinds, { x, width }, y) {
  for (const kind of [...kinds].reverse()) {
    let last = -MARGIN;
    for (const frame of list) {
      if (frame.mark !== kind) continue;
      const at = x(frame.place);
      if (at >= last + 1 && at < width + MARGIN) drawMark(pen, kind, (last = at), y);
    }
  }
}

function drawLane(canvas, lane, axis) {
  const pen = penFor(canvas, axis.width, ROW);
  const x = (frame) =>
    frame ? Math.round(Math.min(Math.max(axis.x(frame.place), -2), axis.width)) : axis.width - 4;
  fill(pen, "line", 0, ROW / 2, axis.width - 4, 0.5);
  lane.frames.forEach((frame, index) => {
    const next = lane.frames[index + 1];
    fill(pen, frame.phase, x(frame), 8, Math.max(0, x(next) - x(frame)), 10);
    fill(pen, frame.phase === "absent" ? "dim" : "panel", x(frame), 8, 1, 10);
  });
  if (view.baseline !== undefined) fill(pen, "dim", axis.x(placeOf(view.baseline)), 0, 1, ROW);
  fill(pen, "accent", axis.x(placeOf(view.moment)) - 1, 0, 2, ROW);
  drawMarks(pen, lane.frames, [...MARKS, "request"], axis, ROW / 2);
}

function row(lane, index, axis) {
  const canvas = element("canvas"), name = element("div", "name", ...nameOf(lane));
  const node = element("div", "row", name, canvas);
  const pointedAt = (event) => nearest(lane.frames, axis.place(event.offsetX));
  node.id = `lane-${index}`;
  node.role = "option";
  node.ariaSelected = lane === view.lane;
  node.ariaLabel = `${lane.label}, ${phaseAt(lane, view.moment)}`;
  node.ariaPosInSet = index + 1;
  node.ariaSetSize = view.lanes.length;
  node.style.top = `${index * ROW}px`;
  name.title = visible(lane.label);
  name.addEventListener("click", () => select(lane));
  canvas.addEventListener("click", (event) => goTo(pointedAt(event)));
  canvas.addEventListener("mousemove", (event) => (canvas.title = visible(pointedAt(event).words)));
  drawLane(canvas, lane, axis);
  return node;
}

function drawLanes() {
  const list = byId("lanes"), axis = scale(view.zoom);
  byId("rows").style.height = `${view.lanes.length * ROW}px`;
  const first = Math.floor(list.scrollTop / ROW);
  const rows = view.lanes
    .slice(first, first + Math.ceil(list.clientHeight / ROW) + 1)
    .map((lane, index) => row(lane, first + index, axis));
  const nothing = frames.length ? "Nothing matches." : "The journal has no events to show.";
  byId("rows").replaceChildren(...(rows.length ? rows : [element("p", "quiet", nothing)]));
  list.setAttribute("aria-activedescendant", `lane-${view.lanes.indexOf(view.lane)}`);
}

function revealLane() {
  const list = byId("lanes"), top = view.lanes.indexOf(view.lane) * ROW;
  byId("rows").style.height = `${view.lanes.length * ROW}px`;
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW - list.clientHeight));
}

// The axis is not linear, so each tick stands at an event and shows that event's time.
function drawTicks() {
  const axis = scale(view.zoom), ticks = [];
  const days = new Set([view.frames[0], view.frames.at(-1)].map((frame) => dayOf(frame?.time)));
  for (let x = MARGIN - 1; ; x += TICK_ROOM) {
    const frame = view.frames[lastIndex(view.frames, (each) => axis.x(each.place) < x) + 1];
    if (!frame || (x = axis.x(frame.place)) > axis.width - 100) break;
    const dated = stamp(frame.time).slice(5, 19).replace("T", " ");
    ticks.push(element("span", "", days.size > 1 ? dated : timeOf(frame.time)));
    ticks.at(-1).style.left = `${x}px`;
  }
  byId("ticks").replaceChildren(...ticks);
}

function drawSlider() {
  const whole = scale(1), zoomed = scale(view.zoom), now = frames[view.moment];
  const pen = penFor(byId("overview"), whole.width, 30);
  const [from, to] = [MARGIN, whole.width - MARGIN].map((x) => whole.x(zoomed.place(x)));
  fill(pen, "line", MARGIN, 13, whole.width - 2 * MARGIN, 4);
  fill(pen, "working", from, 13, to - from, 4);
  drawMarks(pen, view.frames, MARKS, whole, 15);
  byId("slider").value = placeOf(view.moment);
  if (!now) return;
  byId("slider").ariaValueText = `${stamp(now.time)}, ${now.lane.label}: ${now.words}`;
  byId("now").textContent = timeOf(now.time);
  byId("day").textContent = `${dayOf(now.time)} UTC`;
}

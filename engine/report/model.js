// Loads the data that frames.c wrote, and has the helpers that the other scripts share.
//
// - A frame is one event, with its resource's state just after it. The page never folds events: a
//   resource's state at any moment is that of its last frame.
// - A lane is one resource's row in the timeline.
// - A moment is an index into the sorted list of all frames.
// - A mark is the symbol on a notable event: an error, drift, a replacement or a request.
//
// The data has `lanes` (labels), `texts`, and `frames`. Each frame is
// [lane, time, partition, offset, lanes used, type, words, mark, phase, facts, asked, seen].
// The last seven are indexes into `texts`, and the last three of those texts are JSON.
const data = JSON.parse(document.getElementById("data").textContent);
const MARKS = ["error", "drift", "replacement"];

const lanes = data.lanes.map((label) => ({
  label: label || "The whole log",
  isResource: label !== "",
  frames: [],
  marks: new Set(),
  users: new Set(), // the lanes that have used this one at any time
}));

// Sorts the frames by time. Workers' clocks may disagree, so `clock` is the time adjusted never to
// go backwards within a partition. That keeps each partition in offset order.
function readFrames() {
  const clocks = new Map();
  const all = data.frames.map(([lane, time, partition, offset, uses, ...texts]) => {
    const [type, words, mark, phase, facts, asked, seen] = texts.map((text) => data.texts[text]);
    const clock = Math.max(time, clocks.get(partition) ?? time);
    clocks.set(partition, clock);
    return {
      lane: lanes[lane], uses: uses.map((used) => lanes[used]),
      time, clock, partition, offset, type, words, mark, phase, facts, asked, seen,
    };
  });
  all.sort((a, b) => a.clock - b.clock || a.partition - b.partition || a.offset - b.offset);
  all.forEach((frame, moment) => {
    frame.moment = moment;
    frame.lane.frames.push(frame);
    frame.lane.marks.add(frame.mark);
    for (const used of frame.uses) used.users.add(frame.lane);
  });
  return all;
}

const frames = readFrames();
const sortedLanes = lanes.filter((lane) => lane.frames.length);
const collator = new Intl.Collator("en", { numeric: true });
const byLabel = (a, b) => b.isResource - a.isResource || collator.compare(a.label, b.label);
sortedLanes.sort(byLabel);

// Binary search: the index of the last item that passes the test, or -1. All the items that pass
// must come before all that fail.
function lastIndex(items, passes) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const indexAt = (list, moment) => lastIndex(list, (frame) => frame.moment <= moment);
const frameAt = (lane, moment) => lane.frames[indexAt(lane.frames, moment)];
const phaseAt = (lane, moment) => frameAt(lane, moment)?.phase ?? "absent";
const usesAt = (lane, moment) => frameAt(lane, moment)?.uses ?? [];
const usersAt = (lane, moment) =>
  [...lane.users].filter((user) => usesAt(user, moment).includes(lane));

function matches(lane, words) {
  if (!words.length) return true;
  lane.text ??= [
    lane.label,
    ...new Set(lane.frames.flatMap((f) => [f.type, f.words, f.facts, f.asked, f.seen])),
  ].join("\n").toLowerCase();
  return words.every((word) => lane.text.includes(word));
}

// A map from each field's path to its value as text.
function fieldsOf(json) {
  const fields = new Map();
  const add = (path, value) => {
    if (value === null || typeof value !== "object") {
      fields.set(path, value === "" ? '""' : String(value));
    } else if (!Array.isArray(value)) {
      for (const [key, item] of Object.entries(value)) {
        add(/[.[\]]/.test(key) ? `${path}[${key}]` : path ? `${path}.${key}` : key, item);
      }
    } else {
      value.forEach((item, index) => add(`${path}[${index}]`, item));
    }
  };
  add("", JSON.parse(json ?? "{}"));
  return fields;
}

// What the user has selected and filtered.
const view = {
  moment: frames.length - 1,
  lane: undefined,
  baseline: undefined, // a moment to compare with, in place of the previous event
  related: undefined, // with "Only these lanes": the set of lanes to show
  lanes: [], // the lanes that pass the filters
  frames: [], // the frames of those lanes
  zoom: 1,
};

const byId = (id) => document.getElementById(id);

// Writes control and bidirectional characters as \uXXXX, so that they can't hide or reorder text.
const visible = (text) =>
  text.replace(
    /[\0-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

// Makes an element. Strings become text nodes, so users' text is never parsed as HTML.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children) node.append(typeof child === "string" ? visible(child) : child);
  return node;
}

function button(className, action, ...children) {
  const node = element("button", className, ...children);
  node.addEventListener("click", action);
  return node;
}

function nameOf(lane) {
  const kind = lane.label.slice(0, lane.label.indexOf("/") + 1);
  return [
    element("i", `dot ${phaseAt(lane, view.moment)}`),
    element("span", "quiet", kind),
    lane.label.slice(kind.length),
  ];
}

const stamp = (time) => new Date(time).toJSON() ?? "an unknown time";
const dayOf = (time) => stamp(time).slice(0, 10);
const timeOf = (time) => stamp(time).slice(11, 23);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

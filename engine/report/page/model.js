// Holds the records that frames.c wrote, and answers what a resource was like at a moment.
//
// - A frame is one event, with its resource's state just after it. The page never folds events: a
//   resource's state at any moment is that of its last frame.
// - A lane is one resource's row in the timeline.
// - A moment is named by its frame.
// - A mark is the symbol on a notable event: an error, drift, a replacement or a request.
//
// A record is a text (a string), a lane ({number, key, label}) or a frame. Texts are numbered in the
// order of their records. A frame is
//   [lane, time, partition, offset, lanes used, blocking lane or -1,
//    type, words, mark, phase, notes, facts, asked, seen].
// The last eight are numbers of texts, and the last four of those texts are JSON. `notes` may have:
//   asker, approver  {actor, team, request, cause}, of a request that changed or approved something
//   changedBy        [{principal, action}]: the calls that came before a change that a read found
//   need             {cause, from, approve}: from that time on a person must act, perhaps by
//                    approving the resource with that key
//   rests            the resource has nothing left to do, and its object is as it was last written
const MARKS = ["error", "drift", "replacement"];
const noMarks = () => ({ error: [], drift: [], replacement: [], request: [] });

const texts = [], lanes = [], laneByKey = new Map(), laneByLabel = new Map();
const frames = []; // in order
const partitions = new Map(); // the frames of each, by offset
const sortedLanes = []; // those that have frames
const markedLanes = Object.fromEntries(MARKS.map((mark) => [mark, new Set()]));
const needyLanes = new Set(); // those whose last frame has a `need`
// `now` is the server's time, or in a file the last event's. `teamFlags` has, by a resource's key, the
// flags that its approval needs on a log with teams.
const source = { live: false, now: 0, log: "", logFlag: null, teamFlags: new Map() };

const inOrder = (a, b) => a.clock - b.clock || a.partition - b.partition || a.offset - b.offset;
const collator = new Intl.Collator("en", { numeric: true });
const byLabel = (a, b) => b.isResource - a.isResource || collator.compare(a.order, b.order);

// Kinds of different groups may share a name, as EKS's and RDS's Cluster do.
function nameGroup(lane) {
  const [id, ...rest] = lane.key.split("/");
  lane.kind = lane.kind.split(".")[0] + id.replace(/^[^.]*/, "");
  lane.label = [lane.kind, ...rest].join("/");
}

function newLane(key) {
  const lane = {
    key, isResource: key !== "", frames: [], marked: noMarks(),
    users: new Set(), // the lanes that have used this one at any time
    unsearched: [], // the frames that search.js has yet to index
  };
  laneByKey.set(key, lane);
  lanes.push(lane);
  return lane;
}

// A second record for a lane gives a better label. A lane that is on show keeps its place.
function addLane({ number, key, label }) {
  const lane = lanes[number] ?? newLane(key), namesake = laneByLabel.get(label) ?? lane;
  Object.assign(lane, { label: label || "The whole log", kind: label.split("/")[0] });
  if (!lane.frames.length) lane.order = `${label} ${key}`;
  if (namesake !== lane) [lane, namesake].forEach(nameGroup);
  laneByLabel.set(label, lane);
}

// Workers' clocks may disagree, so `clock` is the time adjusted never to go backwards within a
// partition. That keeps each partition in offset order.
function readFrame([lane, time, partition, offset, uses, blocker, ...numbers]) {
  const [type, words, mark, phase, notes, facts, asked, seen] = numbers.map((each) => texts[each]);
  if (!partitions.has(partition)) partitions.set(partition, []);
  const earlier = partitions.get(partition);
  const frame = {
    lane: lanes[lane], uses: [...new Set(uses)].map((used) => lanes[used]), blocker: lanes[blocker],
    time, clock: Math.max(time, earlier.at(-1)?.clock ?? time), partition, offset,
    type, words, mark, phase, notes: JSON.parse(notes), facts, asked, seen,
  };
  earlier.push(frame);
  frame.lane.unsearched.push(frame);
  for (const used of frame.uses) used.users.add(frame.lane);
  markedLanes[mark]?.add(frame.lane);
  return frame;
}

// Adds frames to a lane or to the view. Returns the first index that changed.
function addFrames(owner, added) {
  for (const [mark, list] of grouped(added, (frame) => frame.mark)) {
    if (mark) mergeInto(owner.marked[mark], list, inOrder);
  }
  return mergeInto(owner.frames, added, inOrder);
}

// Returns the new frames by lane.
function addRecords(records) {
  const added = [];
  for (const record of records) {
    if (typeof record === "string") texts.push(record);
    else if (Array.isArray(record)) added.push(readFrame(record));
    else addLane(record);
  }
  const byLane = grouped(added, (frame) => frame.lane);
  mergeInto(frames, added, inOrder);
  mergeInto(sortedLanes, [...byLane.keys()].filter((lane) => !lane.frames.length), byLabel);
  for (const [lane, own] of byLane) {
    addFrames(lane, own);
    if (lane.frames.at(-1).notes.need) needyLanes.add(lane);
    else needyLanes.delete(lane);
  }
  return byLane;
}

const indexAt = (list, moment) => (moment ? lastIndex(list, (each) => inOrder(each, moment) <= 0) : -1);
const frameAt = (lane, moment) => lane.frames[indexAt(lane.frames, moment)];
const frameBefore = (list, moment) => list[lastIndex(list, (each) => inOrder(each, moment) < 0)];
const frameAfter = (list, moment) => list[indexAt(list, moment) + 1];
const frameAtTime = (time) => frames[lastIndex(frames, (frame) => frame.clock <= time)];
const phaseAt = (lane, moment) => frameAt(lane, moment)?.phase ?? "absent";
const usesAt = (lane, moment) => frameAt(lane, moment)?.uses ?? [];
const usersAt = (lane, moment) =>
  [...lane.users].filter((user) => usesAt(user, moment).includes(lane));

// The last frame of a partition at or before an offset.
function frameAtOffset(partition, offset) {
  const list = partitions.get(partition) ?? [];
  return list[lastIndex(list, (frame) => frame.offset <= offset)];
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

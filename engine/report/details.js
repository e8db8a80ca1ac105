// Draws the details of the selected resource: its last event, what that changed, and its fields.
const PARTS = [["facts", "Status"], ["asked", "Asked for"], ["seen", "Last seen in the cloud"]];
const NEARBY_EVENTS = 15;

// One row of a table of fields. A long path may wrap between its words.
function fieldRow(path, ...value) {
  const words = path.split(/(?<=[./])|(?<=[a-z])(?=[A-Z[])/);
  const heading = element("th", "", ...words.flatMap((word) => [word, element("wbr")]));
  return element("tr", "", heading, element("td", "", ...value));
}

function table(className, rows) {
  const node = element("table", className);
  for (const each of rows) node.append(each);
  return node;
}

function changedRows(beforeJson, afterJson) {
  const before = fieldsOf(beforeJson), after = fieldsOf(afterJson);
  const side = (tag, fields, path) => (fields.has(path) ? element(tag, "", fields.get(path)) : "");
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => fieldRow(path, side("del", before, path), side("ins", after, path)));
}

function changes(frame) {
  const pinned = view.baseline !== undefined;
  const before = frameAt(view.lane, pinned ? view.baseline : frame.moment - 1);
  const pin = button("pinned", toggleBaseline, pinned ? "Stop comparing" : "Compare from here");
  const title = pinned ? `Since ${timeOf(frames[view.baseline].time)}` : "What it changed";
  const tables = PARTS.flatMap(([part, caption]) => {
    const rows = changedRows(before?.[part], frame[part]);
    return rows.length ? table("diff", [element("caption", "", caption), ...rows]) : [];
  });
  if (!tables.length) tables.push(element("p", "quiet", "No field changed."));
  return [element("h3", "", title, pin), ...tables];
}

function state(frame) {
  return PARTS.flatMap(([part, title]) => {
    const rows = [...fieldsOf(frame[part])].map(([path, value]) => fieldRow(path, value));
    return rows.length ? [element("h3", "", title), table(part, rows)] : [];
  });
}

const markOf = (frame) => (frame.mark ? element("i", `mark ${frame.mark}`) : "");

function lastEvent(frame) {
  const kind = MARKS.includes(frame.mark) ? `${frame.type} (${frame.mark})` : frame.type;
  const when = ` ${stamp(frame.time)}, at ${frame.partition}:${frame.offset}`;
  return element(
    "div", "event",
    markOf(frame), element("b", "", kind), element("p", "", frame.words), element("small", "", when),
  );
}

function eventList(current) {
  const all = view.lane.frames, first = Math.max(0, indexAt(all, view.moment) - NEARBY_EVENTS);
  const steps = all.slice(first, first + 2 * NEARBY_EVENTS + 1).map((frame) => {
    const time = element("small", "", timeOf(frame.time));
    const step = button("step", () => goTo(frame), time, markOf(frame), frame.words);
    step.ariaCurrent = frame === current;
    return step;
  });
  const range = `Events ${first + 1} to ${first + steps.length} of ${all.length}`;
  return [element("h3", "", steps.length < all.length ? range : "Events"), ...steps];
}

function drawDetails() {
  if (!view.lane) return byId("details").replaceChildren();
  const frame = frameAt(view.lane, view.moment);
  const body = frame
    ? [lastEvent(frame), ...changes(frame), ...state(frame)]
    : [element("p", "event", "It does not exist yet.")];
  byId("details").replaceChildren(element("h2", "", ...nameOf(view.lane)), ...body, ...eventList(frame));
}

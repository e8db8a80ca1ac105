// Draws the details of the selected resource: its last event, what that changed, and its fields.
const PARTS = [["facts", "Status"], ["asked", "Asked for"], ["seen", "Last seen in the cloud"]];
const NEARBY_EVENTS = 15;

// One row of a table of fields. A long path may wrap between its words.
function fieldRow(path, ...value) {
  const wrapping = (text) =>
    text.split(/(?<=[./])|(?<=[a-z])(?=[A-Z[])/).flatMap((word) => [word, element("wbr")]);
  return element("tr", "", element("th", "", ...highlighted(path, wrapping)), element("td", "", ...value));
}

function table(className, rows) {
  const node = element("table", className);
  for (const each of rows) node.append(each);
  return node;
}

// [path, before, after] for each field that differs. A missing side is undefined.
function changedFields(beforeJson, afterJson) {
  const before = fieldsOf(beforeJson), after = fieldsOf(afterJson);
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((path) => [path, before.get(path), after.get(path)])
    .filter(([, from, to]) => from !== to);
}

function changes(frame) {
  const side = (tag, value) => (value === undefined ? "" : element(tag, "", ...highlighted(value)));
  const [before, after] = view.baseline
    ? comparedMoments().map((moment) => frameAt(view.lane, moment))
    : [frameBefore(view.lane.frames, frame), frame];
  const tables = PARTS.flatMap(([part, caption]) => {
    const rows = changedFields(before?.[part], after?.[part])
      .map(([path, from, to]) => fieldRow(path, side("del", from), side("ins", to)));
    return rows.length ? table("diff", [element("caption", "", caption), ...rows]) : [];
  });
  if (!tables.length) tables.push(element("p", "quiet", "No field changed."));
  return [element("h3", "", view.baseline ? comparedText() : "What it changed", compareButton()), ...tables];
}

function state(frame) {
  return PARTS.flatMap(([part, title]) => {
    const rows = [...fieldsOf(frame[part])].map(([path, value]) => fieldRow(path, ...highlighted(value)));
    return rows.length ? [element("h3", "", title), table(part, rows)] : [];
  });
}

const markOf = (frame) => (frame.mark ? element("i", `mark ${frame.mark}`) : "");

function lastEvent(frame) {
  const kind = MARKS.includes(frame.mark) ? `${frame.type} (${frame.mark})` : frame.type;
  const when = link({ lane: frame.lane, pinned: frame }, stamp(frame.time));
  const need = frame === frame.lane.frames.at(-1) && frame.notes.need;
  when.title = "A link to this resource at this event";
  return element(
    "div", "event",
    markOf(frame), element("b", "", kind), element("p", "", ...highlighted(frame.words)), ...storyOf(frame),
    element("small", "", when, ` · partition ${frame.partition}, offset ${frame.offset}`),
    need ? commandFor(frame.lane, need) : "",
  );
}

function eventList(current) {
  const all = view.lane.frames, first = Math.max(0, indexAt(all, view.moment) - NEARBY_EVENTS);
  const steps = all.slice(first, first + 2 * NEARBY_EVENTS + 1).map((frame) => {
    const time = element("small", "", timeOf(frame.time));
    const step = button("step", () => goTo(frame), time, markOf(frame), ...highlighted(frame.words));
    step.ariaCurrent = frame === current;
    return step;
  });
  const range = `Events ${first + 1} to ${first + steps.length} of ${all.length}`;
  return steps.length ? [element("h3", "", steps.length < all.length ? range : "Events"), ...steps] : [];
}

function drawDetails() {
  const { lane, baseline } = view, own = lane?.frames ?? [], frame = lane && frameAt(lane, view.moment);
  const inputs = [lane, lane?.label, frame, view.query, baseline, baseline && view.moment];
  const absent = own.length ? "It does not exist yet." : "The log has never had this resource.";
  byId("details").hidden = !lane;
  if (!lane) return;
  byId("earlier").disabled = !frame || frame === own[0];
  byId("later").disabled = frame === own.at(-1);
  render(byId("title"), inputs, () => nameOf(lane));
  render(byId("card"), [...inputs, own.length, source.teamFlags.get(frame?.notes.need?.approve)], () => [frame ? lastEvent(frame) : element("p", "event", absent)]);
  render(byId("fields"), inputs, () => [...(frame || baseline ? changes(frame) : []), ...(frame ? state(frame) : [])]);
  render(byId("events"), [...inputs, own.length], () => eventList(frame));
}

// What the user has selected, and the lanes and frames that pass the filters.
const PANES = ["attention", "timeline", "resource", "differences"];

const view = {
  pinned: undefined, // the chosen moment; without one, the page follows the newest event
  get moment() {
    return this.pinned ?? frames.at(-1);
  },
  lane: undefined,
  pane: "resource", // a phone shows one; a wide screen shows the timeline beside the others
  baseline: undefined, // a moment to compare with, in place of the previous event
  query: "",
  only: [], // the marks that a lane must have one of
  related: undefined, // with "Only these lanes": the set of lanes to show
  zoom: 1,
  room: new Map(), // for each list that was expanded, how many items it shows

  shown: new Set(), // the lanes that pass the filters
  lanes: [], // the same, sorted
  frames: [], // the frames of those lanes
  marked: noMarks(),
};

const passes = (lane) =>
  (!view.only.length || view.only.some((mark) => markedLanes[mark].has(lane))) &&
  (view.related?.has(lane) ?? true) &&
  matches(lane);

function applyFilters() {
  view.lanes = sortedLanes.filter(passes);
  Object.assign(view, { shown: new Set(view.lanes), frames: [], marked: noMarks(), zoom: 1 });
  placeFrames(addFrames(view, frames.filter((frame) => view.shown.has(frame.lane))));
}

// Takes in what addRecords returned. New events can only make more lanes pass the filters.
function extendView(byLane) {
  const joined = [...byLane.keys()].filter((lane) => !view.shown.has(lane) && passes(lane));
  const added = [...byLane].flatMap(([lane, own]) => (view.shown.has(lane) ? own : []));
  for (const lane of joined) view.shown.add(lane);
  mergeInto(view.lanes, joined, byLabel);
  placeFrames(addFrames(view, added.concat(joined.flatMap((lane) => lane.frames))));
}

const rowOf = (lane) =>
  view.shown.has(lane) ? lastIndex(view.lanes, (each) => byLabel(each, lane) <= 0) : -1;

function nameOf(lane, moment = view.moment) {
  const cut = lane.label.indexOf("/") + 1;
  return [
    element("i", `dot ${phaseAt(lane, moment)}`),
    ...highlighted(lane.label, (text, at) => {
      const kind = text.slice(0, Math.max(0, cut - at));
      return [element("span", "quiet", kind), text.slice(kind.length)];
    }),
  ];
}

// Lists the resources that differ between two moments. A comparison always reads from the earlier
// moment to the later, whichever was chosen first.
const MOST_FIELDS = 6;

const comparedMoments = () => [view.baseline, view.moment].sort(inOrder);

function comparedText() {
  const [from, to] = comparedMoments().map((moment) => moment.time);
  const text = dayOf(from) === dayOf(to) ? timeOf : dated;
  return `${text(from)} → ${text(to)}`;
}

const compareButton = () =>
  button("pinned", toggleBaseline, view.baseline ? "Stop comparing" : "Compare from here");

// [lane, its frame before, its frame after] for each shown lane that differs.
function differences() {
  const moments = comparedMoments(), [from, to] = moments.map((each) => indexAt(view.frames, each) + 1);
  return [...new Set(view.frames.slice(from, to).map((frame) => frame.lane))]
    .map((lane) => [lane, ...moments.map((moment) => frameAt(lane, moment))])
    .filter(([, before, after]) => PARTS.some(([part]) => (before?.[part] ?? "{}") !== after[part]))
    .sort(([a], [b]) => byLabel(a, b));
}

function differenceText(before, after) {
  if (!before || before.phase === "absent") return "Added";
  if (after.phase === "absent") return "Deleted";
  const pathsIn = (part) => changedFields(before[part], after[part]).map(([path]) => path);
  const paths = [...new Set(["asked", "seen", "facts"].flatMap(pathsIn))];
  const more = paths.length > MOST_FIELDS ? ` and ${paths.length - MOST_FIELDS} more` : "";
  return `Changed: ${paths.slice(0, MOST_FIELDS).join(", ")}${more}`;
}

function differenceCard([lane, before, after]) {
  const name = link({ ...view, lane, pane: "resource" }, ...nameOf(lane));
  return element("div", "item", name, element("p", "", differenceText(before, after)));
}

function drawDifferences() {
  render(byId("differences"), [view.baseline, view.moment, view.frames, view.room], () => {
    if (!view.baseline) {
      const how = "Compare from this moment, and then move to another. What differs is listed here.";
      return [element("h3", "", "Two moments", compareButton()), element("p", "quiet", how)];
    }
    const found = differences(), verb = found.length === 1 ? "differs" : "differ";
    return [
      element("h3", "", comparedText(), compareButton()),
      element("p", "quiet", `${counted(found.length, "resource")} ${verb}.`),
      ...paged("differences", found, differenceCard),
    ];
  });
}

// Lists what needs a person, as of the newest event: each resource with its cause and a command.
const DRIFT_SHOWN_FOR = 24 * 60 * 60 * 1000; // once it has been dealt with

// "refold VERB KIND NAME". An approval names the generation that the page shows, so that it can't
// cover an edit that came after the command was copied.
function commandText(verb, key) {
  const lane = laneByKey.get(key), [id, ...path] = key.split("/");
  const words = ["refold", verb, lane?.kind ?? id, path.at(-1)];
  const generation = JSON.parse(lane?.frames.at(-1)?.facts ?? "{}").Generation;
  if (path.length > 1) words.push("-n", path[0]);
  if (verb === "approve" && generation) words.push("--generation", String(generation));
  if (verb === "approve") words.push(...(source.teamFlags.get(key)?.match(/\S+/g) ?? []));
  if (source.logFlag) words.push("--log", source.logFlag);
  return words.map(shellWord).join(" ");
}

function commandFor(lane, need) {
  const text = need?.approve ? commandText("approve", need.approve) : commandText("why", lane.key);
  const code = element("code", "", ...text.split(/( )/).map((word) => element("span", "", word)));
  // Off loopback a page has no clipboard, and the selection is left for the reader to copy.
  const copy = () => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(text).catch(() => {});
  };
  return element("div", "command", code, button("", copy, "Copy"));
}

// The frame from which the resource has had its present need.
function needSince(lane) {
  const all = lane.frames, { cause } = all.at(-1).notes.need;
  let index = all.length - 1;
  while (all[index - 1]?.notes.need?.cause === cause) index--;
  return all[index];
}

function needCard(last) {
  const { lane, notes } = last;
  return element(
    "div", "item", link({ lane }, ...nameOf(lane, last)),
    element("small", "", `since ${dated(needSince(lane).time)}`),
    element("p", "cause", notes.need.cause), ...originLine(last), commandFor(lane, notes.need),
  );
}

function driftCard(drift) {
  const { lane } = drift, gone = drift.seen === "{}";
  const paths = changedFields(frameBefore(lane.frames, drift)?.seen, drift.seen).map(([path]) => path);
  const cause = gone || !paths.length ? drift.words : `${paths.slice(0, MOST_FIELDS).join(", ")} changed in the cloud`;
  return element(
    "div", "item", link({ lane, pinned: drift }, ...nameOf(lane, frames.at(-1))),
    element("small", "", `found ${dated(drift.time)}`),
    element("p", "cause", cause), ...storyOf(drift), commandFor(lane),
  );
}

// [id, title, frames, card] for each group. Only the last needs nobody now.
function attentionGroups() {
  const needy = [...needyLanes].map((lane) => lane.frames.at(-1))
    .filter((last) => last.notes.need.from <= source.now).sort((a, b) => byLabel(a.lane, b.lane));
  const drifts = [...markedLanes.drift].map((lane) => lane.marked.drift.at(-1)).sort((a, b) => inOrder(b, a));
  const byOutcome = grouped(drifts, (drift) => Boolean(outcomeOf(drift).open));
  const past = byOutcome.get(false)?.filter((drift) => drift.clock > source.now - DRIFT_SHOWN_FOR);
  return [
    ["approval", "Waiting for approval", needy.filter((last) => last.notes.need.approve), needCard],
    ["stuck", "Stuck", needy.filter((last) => !last.notes.need.approve), needCard],
    ["drifted", "Drifted", byOutcome.get(true) ?? [], driftCard],
    ["mended", "Drifted in the last day, and dealt with", past ?? [], driftCard],
  ];
}

const attention = { groups: [], count: 0, version: "" };

// Surveys the lanes again only when events have come or a second has passed on the server.
function surveyAttention() {
  const version = `${frames.length} ${source.now}`;
  if (version === attention.version) return;
  const groups = attentionGroups(), open = groups.slice(0, -1).flatMap(([, , items]) => items);
  Object.assign(attention, { groups, version, count: new Set(open.map((frame) => frame.lane)).size });
}

function drawAttention() {
  const groups = attention.groups.filter(([, , items]) => items.length);
  const lasts = groups.flatMap(([id, , items]) => [id, ...items.map((frame) => frame.lane.frames.at(-1))]);
  render(byId("attention"), [view.room, view.query, [...source.teamFlags].join(), ...lasts], () => [
    attention.count ? "" : element("p", "calm", "Nothing needs a person."),
    ...groups.map(([id, title, items, card]) =>
      element("div", id, element("h3", "", `${title} (${items.length.toLocaleString("en")})`), ...paged(id, items, card))),
  ]);
}

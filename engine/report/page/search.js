// The search box: which lanes match, which of them is meant, and where the matches are.
const TIME = /^(?:(\d{4}-\d\d-\d\d)[T ])?(\d\d?):(\d\d)(:\d\d(\.\d{1,3})?)?(Z|[+-]\d\d:\d\d)?$/i;

// The end of the minute, second or millisecond that the text names; NaN unless it is a time. A time
// without a date is on the day of the current moment.
function parseTime(text) {
  const [found, day, hour, minute, second, fraction, zone] = TIME.exec(text.trim()) ?? [];
  if (!found) return NaN;
  const clock = `${hour.padStart(2, "0")}:${minute}${second ?? ":00"}${zone?.toUpperCase() ?? "Z"}`;
  const span = fraction ? 10 ** (4 - fraction.length) : second ? 1000 : 60000;
  return Date.parse(`${day ?? dayOf(view.moment?.time)}T${clock}`) + span - 1;
}

const search = { words: [], pattern: undefined };

function setQuery(query) {
  view.query = query;
  const isTime = !Number.isNaN(parseTime(query));
  search.words = isTime ? [] : query.toLowerCase().split(/\s+/).filter(Boolean);
  const literals = search.words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  search.pattern = literals.length ? new RegExp(`(${literals.join("|")})`, "i") : undefined;
}

const searchedTexts = (frame) => [frame.type, frame.words, frame.facts, frame.asked, frame.seen];
const hasWords = (text) => search.words.every((word) => text.includes(word));

function matches(lane) {
  if (!search.words.length) return true;
  const fresh = new Set(lane.unsearched.splice(0).flatMap(searchedTexts));
  if (fresh.size) lane.text = [lane.text ?? lane.label, ...fresh].join("\n").toLowerCase();
  return hasWords(lane.text ?? "");
}

const frameMatches = (frame) =>
  hasWords([frame.lane.label, ...searchedTexts(frame)].join("\n").toLowerCase());

// The first frame in which the lane's own object has this id or ARN.
function firstOwning(lane, id) {
  const owns = (json, field) =>
    json.toLowerCase().includes(id) && String(JSON.parse(json)[field]).toLowerCase() === id;
  return lane.frames.find((frame) => owns(frame.facts, "External name") || owns(frame.seen, "arn"));
}

// The lane that the search most likely means: the owner of an id, or else one that has the words in
// its name. A bucket's policy has the bucket's id too, but has it later.
function bestMatch() {
  const [word] = search.words;
  const owning = search.words.length === 1 ? view.lanes.flatMap((lane) => firstOwning(lane, word) ?? []) : [];
  return (
    owning.sort(inOrder)[0]?.lane ??
    view.lanes.find((lane) => `/${lane.label.toLowerCase()}`.endsWith(`/${word}`)) ??
    view.lanes.find((lane) => hasWords(lane.label.toLowerCase())) ??
    (view.shown.has(view.lane) ? view.lane : view.lanes[0])
  );
}

// The text with its matches marked. `plain` makes nodes of each other piece, given where it starts.
function highlighted(text, plain = (piece) => [piece]) {
  let at = 0;
  return (search.pattern ? text.split(search.pattern) : [text]).flatMap((piece, index) => {
    const nodes = index % 2 ? [element("mark", "", piece)] : plain(piece, at);
    at += piece.length;
    return nodes;
  });
}

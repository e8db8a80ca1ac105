// Keeps the view in the address's fragment, so that links, reloads and Back keep the place.
const ADDRESS_PAUSE = 400; // browsers ignore a page that changes its address too often

const positionOf = (frame) => frame && `${frame.partition}:${frame.offset}`;

function addressOf({ lane, pinned, baseline, query, only, pane = "resource" }) {
  const parts = {
    resource: lane?.key, at: positionOf(pinned), compare: positionOf(baseline),
    search: query, only: only?.join(), show: pane,
  };
  const encoded = (text) =>
    encodeURIComponent(text.toWellFormed()).replace(/%2F|%3A|%2C/g, decodeURIComponent);
  const given = Object.entries(parts).filter(([, value]) => value);
  return `#${given.map(([name, value]) => `${name}=${encoded(value)}`).join("&")}`;
}

function link(place, ...children) {
  const node = element("a", "", ...children);
  node.href = addressOf(place);
  return node;
}

const address = { written: 0, waiting: undefined, timer: undefined };

function flushAddress() {
  clearTimeout(address.timer);
  if (address.waiting) history.replaceState(null, "", address.waiting);
  Object.assign(address, { written: Date.now(), waiting: undefined });
}

// A jump gets an entry in the browser's history. A step, such as a drag of the slider, doesn't.
function writeAddress(isJump) {
  const wanted = addressOf(view), isRecent = Date.now() - address.written < ADDRESS_PAUSE;
  if (isJump) {
    flushAddress();
    if (wanted !== location.hash) history.pushState(null, "", wanted);
    return;
  }
  address.waiting = wanted;
  clearTimeout(address.timer);
  if (isRecent) address.timer = setTimeout(flushAddress, ADDRESS_PAUSE);
  else flushAddress();
}

// As with --at, a moment is PARTITION:OFFSET or a time.
function momentNamed(text) {
  const [, partition, offset] = /^(\d+):(\d+)$/.exec(text) ?? [];
  if (!partition) return frameAtTime(parseTime(text.replace(/ (?=\d\d:\d\d$)/, "+")));
  return frameAtOffset(Number(partition), Number(offset));
}

// Sets the view from the address. Returns words for what it names that the log lacks.
function readAddress() {
  clearTimeout(address.timer);
  address.waiting = undefined;
  const given = new URLSearchParams(location.hash.slice(1)), missing = [];
  const find = (name, lookUp) => {
    const text = given.get(name), found = text === null ? undefined : lookUp(text);
    if (text !== null && !found) missing.push(`${name}=${text}`);
    return found;
  };
  view.lane = find("resource", (text) => laneByKey.get(text) ?? lanes.find((lane) => lane.label === text));
  view.pinned = find("at", momentNamed);
  view.baseline = find("compare", momentNamed);
  view.only = MARKS.filter((mark) => given.get("only")?.split(",").includes(mark));
  view.related = undefined;
  view.pane = PANES.find((pane) => pane === given.get("show")) ?? "resource";
  setQuery(given.get("search") ?? "");
  return missing.length ? `This log has nothing for the link's ${missing.join(" and ")}.` : "";
}

// Draws what the selected resource uses and what uses it, as they were at the current moment. A
// column holds the lanes at one distance, and lines join only neighbouring columns, so that no line
// passes behind a box.
const SVG = "http://www.w3.org/2000/svg", NODE = 24, NODE_GAP = 6, COLUMN_GAP = 32;
const NARROWEST_COLUMN = 200, WIDEST_COLUMN = 320, PHONE_ROOM = 4;

// A resource that is held up by one of its users, as in a deletion, doesn't depend on that user.
function sourcesAt(lane, moment) {
  const uses = usesAt(lane, moment), blocker = frameAt(lane, moment)?.blocker;
  if (!blocker || usesAt(blocker, moment).includes(lane)) return uses;
  return [...new Set([blocker, ...uses])];
}

// The lanes at each distance from the selected one, nearest first.
function layers(neighbours, steps) {
  const met = new Set([view.lane]), found = [];
  for (let front = [view.lane]; found.length < steps; found.push(front)) {
    front = front
      .flatMap((lane) => neighbours(lane, view.moment))
      .filter((lane) => !met.has(lane) && met.add(lane));
    if (!front.length) break;
  }
  return found;
}

const relatives = () =>
  new Set([view.lane, ...[sourcesAt, usersAt].flatMap((each) => layers(each, Infinity).flat())]);

// At most `most` columns, or three. The farthest go first.
function columnsAround(most) {
  const left = layers(sourcesAt, most), right = layers(usersAt, most);
  while (left.length + right.length >= Math.max(3, most)) {
    (left.length > right.length ? left : right).pop();
  }
  return [...left.reverse(), [view.lane], ...right];
}

function graphNode(lane) {
  const blocks = frameAt(view.lane, view.moment)?.blocker === lane;
  const node = button(blocks ? "name blocker" : "name", () => select(lane), ...nameOf(lane));
  node.title = visible(blocks ? `${lane.label} holds it up` : lane.label);
  node.ariaPressed = lane === view.lane;
  return node;
}

// The lanes of a column that fit, the blocker first, and their nodes.
function fit(column, name, rows) {
  const blocker = frameAt(view.lane, view.moment)?.blocker, room = view.room.get(name) ?? rows;
  column.sort((a, b) => (b === blocker) - (a === blocker) || byLabel(a, b));
  const shown = column.length > room ? column.slice(0, room - 1) : column;
  const more = shown === column ? [] : [moreButton(name, room, column.length - shown.length)];
  return { shown, nodes: [...shown.map(graphNode), ...more] };
}

function edge(from, to, width) {
  const path = document.createElementNS(SVG, "path");
  const [x1, y1, x2, y2] = [from.x + width, from.y + NODE / 2, to.x, to.y + NODE / 2];
  const middle = (x1 + x2) / 2;
  path.setAttribute("d", `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`);
  return path;
}

function diagram(columns, across, down) {
  const svg = document.createElementNS(SVG, "svg"), all = [svg];
  const pitch = Math.min(WIDEST_COLUMN, (across + COLUMN_GAP) / columns.length);
  const width = pitch - COLUMN_GAP, left = (across + COLUMN_GAP - pitch * columns.length) / 2;
  const rows = Math.max(2, Math.floor((down + NODE_GAP) / (NODE + NODE_GAP)));
  let previous = new Map();
  columns.forEach((column, depth) => {
    const { shown, nodes } = fit(column, `graph ${depth}`, rows), spots = new Map();
    const top = Math.max(0, (down + NODE_GAP - nodes.length * (NODE + NODE_GAP)) / 2);
    nodes.forEach((node, index) => {
      const x = left + depth * pitch, y = top + index * (NODE + NODE_GAP);
      Object.assign(node.style, { left: `${x}px`, top: `${y}px`, width: `${width}px` });
      if (shown[index]) spots.set(shown[index], { x, y });
    });
    for (const [lane, spot] of spots) {
      for (const used of sourcesAt(lane, view.moment)) {
        if (previous.has(used)) svg.append(edge(previous.get(used), spot, width));
      }
    }
    all.push(...nodes);
    previous = spots;
  });
  return all;
}

// A phone has no room for columns, so it gets two lists.
function neighbourLists() {
  return [["Uses", sourcesAt], ["Used by", usersAt]].flatMap(([title, neighbours]) => {
    const [column] = layers(neighbours, 1);
    return column ? [element("h3", "", title), ...fit(column, title, PHONE_ROOM).nodes] : [];
  });
}

function drawGraph() {
  const graph = byId("graph"), home = byId(phone.matches ? "neighbours" : "dependencies");
  if (graph.parentNode !== home) home.append(graph);
  const { clientWidth, clientHeight } = graph;
  const columns = view.lane ? columnsAround(Math.floor(clientWidth / NARROWEST_COLUMN)) : [];
  const states = columns.flat().map((lane) => frameAt(lane, view.moment) ?? lane);
  const size = phone.matches ? "" : `${clientWidth} ${clientHeight}`;
  render(graph, [view.lane, view.room, view.query, size, ...states], () => {
    if (!view.lane) return [];
    return phone.matches ? neighbourLists() : diagram(columns, clientWidth, clientHeight);
  });
}

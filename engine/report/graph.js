// Draws the dependency graph around the selected resource, as it was at the current moment.
const SVG = "http://www.w3.org/2000/svg", NODE = 24, NODE_GAP = 6, COLUMN_GAP = 36;
const SMALL_FAMILY = 16;

// The lanes in `from`, and all that `neighbours` leads to from them within `steps` steps.
function reach(from, neighbours, steps = Infinity) {
  const met = new Set(from);
  for (let front = [...met]; front.length && steps-- > 0; ) {
    front = front
      .flatMap((lane) => neighbours(lane, view.moment))
      .filter((lane) => !met.has(lane) && met.add(lane));
  }
  return met;
}

// The lanes to draw: what the selected resource uses, and all the users of those. If that is too
// many, as with a VPC that everything uses, only what it uses and its own users.
function relatives(steps) {
  const sources = reach([view.lane], usesAt, steps), family = reach(sources, usersAt, steps);
  if (family.size <= SMALL_FAMILY) return family;
  return new Set([...sources, ...reach([view.lane], usersAt, steps)]);
}

// Puts each lane in a column to the right of all the lanes that it uses.
function columnsOf(members) {
  const depths = new Map(), columns = [];
  const depthOf = (lane) => {
    if (!depths.has(lane)) {
      depths.set(lane, 0); // ends a cycle
      const sources = usesAt(lane, view.moment).filter((source) => members.has(source));
      depths.set(lane, 1 + Math.max(-1, ...sources.map(depthOf)));
    }
    return depths.get(lane);
  };
  for (const lane of sortedLanes) if (members.has(lane)) (columns[depthOf(lane)] ??= []).push(lane);
  return columns.filter(Boolean);
}

// Shortens a column to `room` rows. Keeps the selected lane, and one row for "and N more".
function fit(column, room) {
  if (column.length <= room) return column;
  const others = column.filter((lane) => lane !== view.lane);
  return (others.length < column.length ? [view.lane, ...others] : others).slice(0, room - 1);
}

function graphNode(lane) {
  const node = button("name", () => select(lane), ...nameOf(lane));
  node.title = visible(lane.label);
  node.ariaPressed = lane === view.lane;
  return node;
}

function edge(from, to, width) {
  const path = document.createElementNS(SVG, "path");
  const [x1, y1, x2, y2] = [from.x + width, from.y + NODE / 2, to.x, to.y + NODE / 2];
  const middle = (x1 + x2) / 2;
  path.setAttribute("d", `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`);
  return path;
}

function drawGraph() {
  const graph = byId("graph"), svg = document.createElementNS(SVG, "svg");
  const { clientWidth, clientHeight } = graph;
  graph.replaceChildren(svg);
  if (!view.lane) return;
  const columns = columnsOf(relatives(2));
  const pitch = Math.min(300, (clientWidth + COLUMN_GAP) / columns.length);
  const width = pitch - COLUMN_GAP, left = (clientWidth + COLUMN_GAP - pitch * columns.length) / 2;
  const room = Math.max(2, Math.floor((clientHeight + NODE_GAP) / (NODE + NODE_GAP)));
  const spots = new Map();
  columns.forEach((column, depth) => {
    const shown = fit(column, room);
    const nodes = shown.map(graphNode), hidden = column.length - shown.length;
    if (hidden) nodes.push(button("quiet", showRelated, `and ${hidden.toLocaleString("en")} more`));
    const top = (clientHeight + NODE_GAP - nodes.length * (NODE + NODE_GAP)) / 2;
    nodes.forEach((node, index) => {
      const x = left + depth * pitch, y = top + index * (NODE + NODE_GAP);
      Object.assign(node.style, { left: `${x}px`, top: `${y}px`, width: `${width}px` });
      if (shown[index]) spots.set(shown[index], { x, y });
      graph.append(node);
    });
  });
  for (const [lane, spot] of spots) {
    for (const source of new Set(usesAt(lane, view.moment))) {
      if (spots.get(source)?.x < spot.x) svg.append(edge(spots.get(source), spot, width));
    }
  }
}

// Makes elements and words. Users' text only ever becomes text nodes, so it is never parsed.
const byId = (id) => document.getElementById(id);
const phone = matchMedia("(max-width: 900px)"); // as in page.css

// Control, format and bidirectional characters, which could hide or reorder text.
const UNSEEN = /(?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

function escaped(character) {
  const code = character.codePointAt(0).toString(16);
  return code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`;
}

const visible = (text) => text.replace(UNSEEN, escaped);

const asNode = (child) => (typeof child === "string" ? visible(child) : child);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children) node.append(asNode(child));
  return node;
}

function button(className, action, ...children) {
  const node = element("button", className, ...children);
  node.addEventListener("click", action);
  return node;
}

// Fills a node, unless the inputs are those of the last time. So new events leave alone what a
// reader is selecting or about to click.
function render(node, inputs, children) {
  const same = (input, index) => input === node.inputs[index];
  if (node.inputs?.length === inputs.length && inputs.every(same)) return;
  node.inputs = inputs;
  node.replaceChildren(...children().map(asNode));
}

const PAGE_OF_ITEMS = 50;

// The first items of a list, and a button that shows more of them.
function paged(name, items, nodeOf) {
  const room = view.room.get(name) ?? PAGE_OF_ITEMS, nodes = items.slice(0, room).map(nodeOf);
  return items.length > room ? [...nodes, moreButton(name, room, items.length - room)] : nodes;
}

function moreButton(name, room, hidden) {
  const expand = () => {
    view.room = new Map(view.room).set(name, room + PAGE_OF_ITEMS);
    draw();
  };
  return button("more", expand, `and ${hidden.toLocaleString("en")} more`);
}

// One word of a command, for bash or zsh.
function shellWord(text) {
  if (/^[\w./:,@+-]+$/.test(text)) return text;
  if (visible(text) === text) return `'${text.replaceAll("'", "'\\''")}'`;
  return `$'${visible(text.replace(/[\\']/g, "\\$&"))}'`;
}

const stamp = (time) => new Date(time).toJSON() ?? "an unknown time";
const dayOf = (time) => stamp(time).slice(0, 10);
const timeOf = (time) => stamp(time).slice(11, 23);
const dated = (time) => `${dayOf(time)} ${timeOf(time).slice(0, 8)}`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function duration(millis) {
  const units = [[864e5, "d"], [36e5, "h"], [6e4, "min"], [1e3, "s"]];
  const [size, name] = units.find(([each]) => millis >= 2 * each) ?? [1, "ms"];
  return `${Math.round(Math.max(0, millis) / size)} ${name}`;
}

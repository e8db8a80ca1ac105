// Says who asked for a change, and what became of a drift.
const FARTHEST_CAUSE = 16; // in resources
const LONGEST_WORK = 2000; // in frames: how far back to look for where some work began

// The frames of the work that a frame is part of, newest first, and the rest that came before it.
function workUpTo(frame) {
  const all = frame.lane.frames, work = [];
  for (let index = indexAt(all, frame); index >= 0 && work.length < LONGEST_WORK; index--) {
    if (work.length && all[index].notes.rests) return { work, rest: all[index] };
    work.push(all[index]);
    if (all[index].notes.asker || all[index].mark === "drift") break;
  }
  return { work };
}

// A composite's request names its cause as KEY@OFFSET.
function parentFrame({ cause = "" }) {
  const cut = cause.lastIndexOf("@"), list = laneByKey.get(cause.slice(0, cut))?.frames ?? [];
  return cut < 0 ? undefined : list[lastIndex(list, (each) => each.offset <= Number(cause.slice(cut + 1)))];
}

// The request or the drift that led to a frame, which may be another resource's.
function originOf(frame, steps = FARTHEST_CAUSE) {
  if (!frame || !steps) return undefined;
  const { work, rest } = workUpTo(frame), first = work.at(-1);
  if (first.notes.asker) return originOf(parentFrame(first.notes.asker), steps - 1) ?? first;
  if (first.mark === "drift") return first;
  if (!rest) return undefined;
  const changed = first.uses
    .map((used) => frameAt(used, first))
    .filter((theirs) => theirs && inOrder(theirs, rest) > 0);
  return originOf(changed.sort(inOrder).at(-1), steps - 1);
}

function senderText({ actor, team, request }) {
  const who = [actor ?? "an unnamed actor", team && `of team ${team}`].filter(Boolean).join(" ");
  return request ? `${who} (request ${request})` : who;
}

// What followed a drift, up to the newest event. `open` means that it is still to be dealt with.
function outcomeOf(drift) {
  const all = drift.lane.frames;
  if (drift.notes.rests) return { words: "Needed no repair: it still matches its manifest." };
  let wrote = false, last = drift;
  for (let index = indexAt(all, drift) + 1; index < all.length; index++) {
    last = all[index];
    wrote ||= last.type === "Intended";
    if (last.phase === "absent") return { words: "The resource was deleted afterwards." };
    if (last.type !== "Settled" && !last.notes.rests) continue;
    const after = duration(last.clock - drift.clock);
    return { words: wrote ? `Repaired after ${after}.` : `Matched again after ${after}, without a write.` };
  }
  const trouble = JSON.parse(last.facts).Trouble;
  if (trouble) return { open: true, words: `Not repaired: ${trouble}` };
  return { open: true, words: wrote ? "Being repaired." : "Not repaired yet." };
}

function originLine(frame) {
  const origin = originOf(frame);
  if (!origin || (origin === frame && !frame.notes.asker)) return [];
  const where = origin.lane === frame.lane ? "" : ` on ${origin.lane.label}`;
  const when = link({ lane: origin.lane, pinned: origin }, dated(origin.time));
  if (!origin.notes.asker) return [element("p", "origin", `Follows drift${where}, found at `, when)];
  const asked = `Asked for by ${senderText(origin.notes.asker)}${where}`;
  return [element("p", "origin", ...(origin === frame ? [asked] : [`${asked}, at `, when]))];
}

// The lines of a card that say who is behind its event, and what came of it.
function storyOf(frame) {
  const lines = originLine(frame);
  const approver = workUpTo(frame).work.find((each) => each.notes.approver)?.notes.approver;
  if (approver) lines.push(element("p", "approver", `Approved by ${senderText(approver)}`));
  for (const { principal, action } of frame.notes.changedBy ?? []) {
    lines.push(element("p", "principal", `${principal} called ${action}`));
  }
  if (frame.mark === "drift") lines.push(element("p", "outcome", outcomeOf(frame).words));
  return lines;
}

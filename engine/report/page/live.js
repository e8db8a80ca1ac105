// Asks `refold ui` for the records that the page lacks.
const POLL_PAUSE = 1000, POLL_PATIENCE = 15000;

const feed = { next: 0, run: undefined, pending: [], started: false, heard: undefined };

// The rows on the screen stay where they are when lanes appear above them.
function takeIn(records) {
  const list = byId("lanes"), row = Math.floor(list.scrollTop / rowHeight()), top = view.lanes[row];
  const wasScrolled = list.scrollTop > 0;
  extendView(addRecords(records));
  view.lane ??= view.lanes[0];
  sizeRows();
  if (top && wasScrolled) list.scrollTop += (rowOf(top) - row) * rowHeight();
}

// Records are kept back until the last has come, so that they are sorted only once.
function receive(answer) {
  const { records, next, total, now, log, logFlag } = answer;
  feed.pending.push(records);
  Object.assign(feed, { next, run: answer.run, heard: now });
  Object.assign(source, { now, log, logFlag });
  if (answer.teamFlags) source.teamFlags = new Map(answer.teamFlags);
  notify("paused", answer.paused ? "Cloud writes are paused. `refold resume` restarts them." : "");
  notify("log", answer.trouble ? "refold ui can't read the log, so this may be out of date. Its output says why." : "");
  if (next < total || !answer.caughtUp) {
    if (!feed.started) byId("summary").textContent = `Reading the log: ${counted(next, "record")}`;
    return;
  }
  const fresh = feed.pending.splice(0).flat(), needy = attention.count;
  if (!feed.started) {
    feed.started = true;
    return start(fresh);
  }
  if (fresh.length) takeIn(fresh);
  surveyAttention();
  if (fresh.length || attention.count !== needy) draw();
}

async function ask() {
  try {
    const reply = await fetch(`records/${feed.next}`, { signal: AbortSignal.timeout(POLL_PATIENCE) });
    return reply.ok ? await reply.json() : undefined;
  } catch {
    return undefined;
  }
}

// Another process numbers its records anew, and may have another log or another script. A reload
// takes care of all that, and the address keeps the place.
async function poll() {
  const answer = await ask(), since = feed.heard ? ` since ${dated(feed.heard)} UTC` : "";
  notify("connection", answer ? "" : `No answer from refold ui${since}. Trying again.`);
  document.body.classList.toggle("stale", !answer || answer.trouble);
  if (answer && feed.run && answer.run !== feed.run) {
    flushAddress();
    return location.reload();
  }
  setTimeout(poll, answer?.next < answer?.total ? 0 : POLL_PAUSE);
  if (answer) receive(answer);
}

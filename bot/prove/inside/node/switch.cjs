// `__tw__`, which the instrumented code calls, and the pipe that it reports to. Every Node of a run loads this first.
const { openSync, readFileSync, writeSync } = require("node:fs");

const folder = process.env.TESTWORTH_PROVE;
const read = (name) => JSON.parse(readFileSync(`${folder}/${name}.json`, "utf8"));
const events = openSync(`${folder}/events`, "r+");
const { stringify } = JSON;

const state = {
  active: new Set((process.env.TESTWORTH_BREAKS ?? "").split(" ").filter(Boolean).map(Number)),
  quiet: false, // nothing is being measured
  seen: new Set(),
  told: new Set(),
  steps: 0,
  mostSteps: Infinity,
};

function send(line) {
  const bytes = Buffer.from(`${line}\n`);
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(events, bytes, sent);
}

function on(id) {
  // Far more steps than any test took unbroken. This ends most hangs long before the time limit would.
  if (++state.steps > state.mostSteps) throw new Error("it did not end");
  const isOn = state.active.has(id);
  if ((isOn || !(state.quiet || state.active.size)) && !state.seen.has(id)) {
    state.seen.add(id);
    send(isOn ? -id : id);
  }
  return isOn;
}

function tell(is, fields) {
  send(stringify({ is, ...fields }));
}

function startOver(breaks) {
  Object.assign(state, { active: new Set(breaks), seen: new Set(), told: new Set(), steps: 0 });
}

globalThis.__tw__ = on;
module.exports = { folder, on, read, settings: read("settings"), startOver, state, tell };
require("./guards.cjs");

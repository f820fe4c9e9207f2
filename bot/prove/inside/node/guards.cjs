// Keeps the tests off the network, notes what they share, and takes the switches along into child processes.
const childProcess = require("node:child_process");
const dgram = require("node:dgram");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const net = require("node:net");
const { hostname } = require("node:os");
const { folder, settings, state, tell } = require("./switch.cjs");

const LOOPBACK = /^(|(.*\.)?localhost\.?|(::ffff:)?127(\.\d+){3}|0\.0\.0\.0|::1?)$/i;
const PRELOAD = `--require ${JSON.stringify(require.resolve("./switch.cjs"))}`;
const WRITERS = ["writeFile", "appendFile", "mkdir", "rm", "unlink", "createWriteStream"];
const ownPaths = [folder, settings.cache, "/dev/"];
let ownServers = []; // each on a port that the system picked
// The runner itself starts workers and writes caches, so those count only among the tests.
const watch = { isOn: "TESTWORTH_BREAKS" in process.env };

function shares(what) {
  if ((watch.isOn || what === "connection") && !state.told.has(what)) {
    state.told.add(what);
    tell("shares", { what });
  }
}

function before(holder, name, act) {
  if (typeof holder[name] !== "function") return;
  holder[name] = new Proxy(holder[name], {
    apply: (original, self, given) => act(given, self) ?? Reflect.apply(original, self, given),
  });
}

function refusal(host = "") {
  if (settings.network || host === hostname() || LOOPBACK.test(host)) return undefined;
  const message = `testworth prove allows only loopback, not ${host}; see --allow-network`;
  return Object.assign(new Error(message), { code: "ENETUNREACH" });
}

function withSwitches(env) {
  const options = env.NODE_OPTIONS ?? "";
  return {
    ...env,
    NODE_OPTIONS: options.includes(PRELOAD) ? options : `${PRELOAD} ${options}`,
    TESTWORTH_PROVE: folder,
    TESTWORTH_BREAKS: [...state.active].join(" "),
  };
}

before(net.Socket.prototype, "connect", (given, socket) => {
  const [first, second] = Array.isArray(given[0]) ? given[0] : given;
  const host = typeof first === "object" ? (first.path ? "" : first.host) : second;
  const error = refusal(typeof host === "string" ? host : "");
  const port = Number(typeof first === "object" ? first.port : first);
  if (!error) return ownServers.some((server) => server.address()?.port === port) ? undefined : shares("connection");
  socket.connecting = true;
  process.nextTick(() => socket.destroy(error));
  return socket;
});
before(net.Server.prototype, "listen", ([first], server) => {
  if (typeof first !== "function" && (first?.port ?? first?.path ?? first)) shares("connection");
  else ownServers = [...ownServers.filter((one) => one.listening), server];
});
for (const name of ["send", "connect"]) {
  before(dgram.Socket.prototype, name, (given) => {
    const error = refusal(given.slice(1).find((one) => typeof one === "string"));
    if (error) throw error;
    shares("connection");
  });
}
before(process, "dlopen", ([, file]) => {
  if (/sql|pg|level|lmdb|duck|prisma|query.engine|zeromq/i.test(file)) shares("connection");
});

for (const holder of [fs, fs.promises]) {
  for (const name of WRITERS.flatMap((one) => [one, `${one}Sync`])) {
    before(holder, name, ([path]) => {
      if (typeof path !== "number" && !ownPaths.some((own) => String(path).startsWith(own))) shares("file");
    });
  }
  for (const name of ["mkdtemp", "mkdtempSync"]) before(holder, name, ([prefix]) => void ownPaths.push(String(prefix)));
}

before(childProcess.ChildProcess.prototype, "spawn", ([options]) => {
  if (!watch.isOn || /esbuild$/.test(options.file)) return;
  shares("process");
  const env = Object.fromEntries((options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s).slice(0, 2)));
  options.envPairs = Object.entries(withSwitches(env)).map((pair) => pair.join("="));
});
for (const name of ["spawnSync", "execSync", "execFileSync"]) {
  before(childProcess, name, (given) => {
    if (!watch.isOn) return;
    shares("process");
    const at = name !== "execSync" && (Array.isArray(given[1]) || (given[1] == null && given.length > 2)) ? 2 : 1;
    given[at] = { ...given[at], env: withSwitches(given[at]?.env ?? process.env) };
  });
}
syncBuiltinESMExports();

module.exports = { watch };

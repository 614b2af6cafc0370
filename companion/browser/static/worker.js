// The worker in which Python runs. It passes the page's messages to browser/device.py, and the orders back.
// Two messages are for the worker itself: "python" and "hearing" each bring the packs that it needs to start that.

import { startRuntime } from "./graphs.js";
import createPyodideModule from "./pyodide-module.js";
import { loadPyodide } from "./pyodide.js";
import { Storage } from "./storage.js";
import { TROUBLES } from "./troubles.js";

const MODEL = "/model";
const [inbox, modelPacks] = [[], []];
let hasThought = false;
let wake = () => {};

const isUrgent = ([name]) => name !== "sound"; // Sound waits for the next step, which comes soon enough.
const tellPage = (...order) => postMessage([order]);
const filesIn = (packs) => Object.fromEntries(packs.flatMap(({ files, bytes }) =>
  Object.entries(files).map(([path, [start, end]]) => [path, bytes.subarray(start, end)])));

function unpack(FS, folder, files) {
  for (const [path, bytes] of Object.entries(files)) {
    FS.mkdirTree(`${folder}/${path}`.replace(/\/[^/]*$/, ""));
    FS.writeFile(`${folder}/${path}`, bytes, { canOwn: true });
  }
}

function complain(topic, trouble) {
  inbox.push(["notice", topic, TROUBLES[trouble] ?? ""]);
  wake();
}

async function startPython([interpreter, snapshot, ...packages]) {
  const files = filesIn([interpreter]);
  // Pyodide would wait for ever for a module that this browser cannot compile.
  if (!WebAssembly.validate(files["pyodide.asm.wasm"])) throw new Error("This browser's WebAssembly is too old.");
  // Pyodide fetches its own parts. It is handed them here instead, which also leaves it no way to reach a network.
  globalThis.fetch = async (url) => new Response(files[String(url).split("/").at(-1)], { headers: { "Content-Type": "application/wasm" } });
  const fsInit = async (FS, { sitePackages }) => unpack(FS, sitePackages, filesIn(packages));
  const python = await loadPyodide({ createPyodideModule, fsInit, _loadSnapshot: snapshot.bytes, indexURL: new URL(".", location).href });
  for (const { bytes } of [interpreter, snapshot]) structuredClone(null, { transfer: [bytes.buffer] }); // This frees 45 MB.
  return python;
}

async function openModel(python, device, [runtime, ...model]) {
  tellPage("straining", true);
  try {
    const { open, memory } = await startRuntime(runtime.bytes, python.FS);
    python.registerJsModule("onnxruntime_web", { open });
    unpack(python.FS, MODEL, filesIn(model));
    device.open_model(MODEL);
    // The benchmarks look in here.
    globalThis.insides = { python, device, memory: () => memory() + python._module.HEAPU8.length };
    tellPage("opened-model");
  } catch (error) {
    console.error(error);
    tellPage("stop-listening", "cannotHear");
  }
  tellPage("straining", false);
}

// The first recognition takes more memory than opening the model did.
function think(device) {
  if (!hasThought) tellPage("straining", true);
  device.think();
  if (!hasThought) tellPage("straining", false);
  hasThought = true;
}

async function run(packs) {
  const python = await startPython(packs);
  const storage = new Storage(python.FS, python.pyimport("os").getenv("GOFISH_HOME"), complain);
  await storage.restore();
  const device = python.pyimport("companion.browser.device").Device();
  let rest = 0;
  for (;;) {
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, inbox.some(isUrgent) || modelPacks.length ? 0 : rest);
    });
    const [messages, model] = [inbox.splice(0), modelPacks.splice(0)];
    const given = python.toPy(messages);
    const { orders, poll, thinking } = JSON.parse(device.step(given));
    given.destroy();
    // No order reaches the page until whatever it tells of has been stored.
    if (messages.some(isUrgent) || orders.some(([name]) => name !== "level")) await storage.save();
    if (orders.length) postMessage(orders);
    // The list is emptied, so that nothing here keeps the weights in memory.
    if (model.length) await openModel(python, device, model.splice(0));
    if (thinking) think(device);
    rest = thinking ? 0 : 1000 * poll;
  }
}

onmessage = ({ data: message }) => {
  const [name, packs] = message;
  if (name === "python") return run(packs).catch(reportError); // The page hears of an error only if it is reported.
  if (name === "hearing") modelPacks.push(...packs);
  else inbox.push(message);
  return isUrgent(message) && wake();
};

// The page's side of the worker. Answers come in the order of the requests.
//
// A busy worker gets no messages, and a page opened from disk cannot share memory with it. So to
// stop a query is to end the worker. A new one then gets the database back: the copy that was made
// after the last change by SQL, and the strokes painted since.
import { element } from "./dom.mjs";

/** @import { Requests } from "./worker.mjs" */
/** @typedef {{name: keyof Requests, values: unknown[], resolve: Function, reject: Function}} Request */

const script = URL.createObjectURL(
  new Blob([element("worker").textContent ?? ""], { type: "text/javascript" }),
);
const stopButton = /** @type {HTMLButtonElement} */ (element("stop"));

/** @type {Request[]} */
const waiting = [];
/** The requests that rebuild the database. @type {Request[]} */
let history = [];
let worker = startWorker();
let busyTimer = 0;

/** @param {boolean} busy */
function showBusy(busy) {
  clearTimeout(busyTimer);
  stopButton.disabled = !busy;
  const status = element("status");
  if (busy || status.textContent === "Working…") status.textContent = busy ? "Working…" : "";
}

/** @param {Request} request */
function send(request) {
  if (waiting.length === 0) busyTimer = window.setTimeout(showBusy, 150, true);
  waiting.push(request);
  worker.postMessage({ name: request.name, values: request.values });
}

/** @param {MessageEvent} event */
function receive({ data }) {
  const request = /** @type {Request} */ (waiting.shift());
  if (waiting.length === 0) showBusy(false);
  if ("error" in data) return request.reject(new Error(data.error));
  if (data.checkpoint) {
    history = [{ name: "restore", values: [data.checkpoint], resolve() {}, reject() {} }];
  }
  if (request.name === "paint" && !history.includes(request)) history.push(request);
  request.resolve(data.value);
}

function startWorker() {
  const started = new Worker(script);
  started.addEventListener("message", receive);
  return started;
}

stopButton.onclick = () => {
  worker.removeEventListener("message", receive);
  worker.terminate();
  worker = startWorker();
  const stopped = waiting.splice(0).filter((request) => !history.includes(request));
  showBusy(false);
  history.forEach(send);
  // Strokes that waited behind the query are painted after all.
  for (const [turn, request] of stopped.entries()) {
    if (request.name === "paint" && turn > 0) send(request);
    else request.reject(new Error("Stopped."));
  }
};

/**
 * @template {keyof Requests} Name
 * @param {Name} name @param {Parameters<Requests[Name]>} values
 * @returns {Promise<Awaited<ReturnType<Requests[Name]>>>}
 */
export const ask = (name, ...values) =>
  new Promise((resolve, reject) => send({ name, values, resolve, reject }));

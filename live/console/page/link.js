// The page's one line to the show: parts of the state come down it, and requests go up.

const RETRY_MS = 500;
const SILENT_MS = 3000; // a tablet that has left the network is never told so

export const state = {};
const watchers = [];
const waiting = new Map();
let socket, silence;
let requestCount = 0;
let heardMs = 0;

/** Call `render` with the state whenever one of these parts changes, once all of them have come. */
export function watch(names, render) {
  watchers.push({ names, render });
}

export function update(parts) {
  Object.assign(state, parts);
  for (const { names, render } of watchers) {
    if (!names.some((name) => name in parts) || !names.every((name) => name in state)) continue;
    try {
      render(state);
    } catch (error) {
      reportError(error); // One panel's fault must not freeze the others.
    }
  }
}

export const nowS = () => state.now_s + (performance.now() - heardMs) / 1000;
export const tell = (text, bad = false) => update({ told: { text, bad } });
export const command = (name, ...values) => ask("command", name, ...values);

/** Resolves to { result } or, having told the operator why, to null. Nothing is queued: a late GO is worse than none. */
export function ask(name, ...values) {
  if (!state.connected) return Promise.resolve(null);
  socket.send(JSON.stringify({ id: ++requestCount, name, arguments: values }));
  return new Promise((resolve) => waiting.set(requestCount, resolve));
}

export function connect() {
  socket = new WebSocket(`ws://${location.host}/live${location.search}`);
  socket.onopen = () => update({ connected: true });
  socket.onmessage = hear;
  socket.onclose = lose;
}

function lose() {
  clearTimeout(silence);
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  for (const resolve of waiting.values()) resolve(null);
  waiting.clear();
  update({ connected: false });
  setTimeout(connect, RETRY_MS);
}

async function hear({ data }) {
  clearTimeout(silence);
  silence = setTimeout(lose, SILENT_MS);
  if (data instanceof Blob) return update({ pictured: state.motion, picture: await createImageBitmap(data) });
  const { answer, ...parts } = JSON.parse(data);
  if ("now_s" in parts) heardMs = performance.now();
  update(parts);
  if (!answer) return;
  if (answer.refusal) tell(answer.refusal, true);
  waiting.get(answer.id)?.(answer.refusal ? null : answer);
  waiting.delete(answer.id);
}

// Zones and masks are drawn over the picture and saved in the show. Calibration is beside them.
import { fill, isLit, light, make, one } from "../dom.js";
import { ask, command, state, tell, update, watch } from "../link.js";
import { frame } from "./picture.js";

const SMALLEST = 0.02; // of the picture; less is a slip

const canvas = one("#picture canvas");
const [zoneTool, maskTool] = [one("#draw-zone"), one("#draw-mask")];
let corner = null;

function choose(tool) {
  for (const each of [zoneTool, maskTool]) light(each, each === tool);
  canvas.classList.toggle("drawing", Boolean(tool));
  if (tool) tell("Drag over the picture.");
}

for (const tool of [zoneTool, maskTool]) tool.onclick = () => choose(isLit(tool) ? null : tool);
watch(["view"], () => choose(null));

function place({ offsetX, offsetY }) {
  const { left, top, across, down } = frame();
  const shares = [(offsetX - left) / across, (offsetY - top) / down];
  return shares.map((share) => Number(Math.min(Math.max(share, 0), 1).toFixed(3)));
}

function rectangle(event) {
  const [[x, y], [u, v]] = [corner, place(event)];
  return [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];
}

canvas.onpointerdown = (event) => {
  if (!canvas.classList.contains("drawing")) return;
  canvas.setPointerCapture(event.pointerId);
  corner = place(event);
};

canvas.onpointermove = (event) => corner && update({ sketch: rectangle(event) });

canvas.onpointerup = async (event) => {
  if (!corner) return;
  const drawn = rectangle(event);
  corner = null;
  if (Math.min(drawn[2] - drawn[0], drawn[3] - drawn[1]) >= SMALLEST) await save(drawn);
  update({ sketch: null });
};

async function save(drawn) {
  const [masking, name] = [isLit(maskTool), one("#zone-name").value.trim() || freeName()];
  choose(null);
  if (!(await (masking ? ask("set_mask", drawn, true) : ask("set_zone", name, drawn)))) return;
  one("#zone-name").value = "";
  tell(masking ? "Movement there is now ignored." : `The zone ${name} is saved; a cue can now watch it.`);
}

function freeName(count = 1) {
  return `zone ${count}` in state.show.zones ? freeName(count + 1) : `zone ${count}`;
}

watch(["show"], ({ show }) =>
  fill("#shapes", [Object.keys(show.zones), show.masks], ([names, masks]) => [
    ...names.map((name) => remover("zone", name, () => ask("set_zone", name, null))),
    ...masks.map((mask, index) => remover("mask", `mask ${index + 1}`, () => ask("set_mask", mask, false))),
  ]),
);

const remover = (kind, name, onclick) => make(`button.${kind}`, { onclick, ariaLabel: `Remove ${name}` }, `${name} ×`);

one("#lock").onclick = () => command("lock_calibration", !state.status.calibration_locked);
watch(["status"], ({ status }) => light(one("#lock"), status?.calibration_locked));

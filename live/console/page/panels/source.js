// The show's whole text, as it is on disk, so that a typo made elsewhere can be mended here.
import { one, write } from "../dom.js";
import { ask, tell, watch } from "../link.js";

const area = one("#source textarea");
let seen = "";
let openFor;

async function open(evenIfChanged) {
  const answer = await ask("read_show");
  if (answer && (evenIfChanged || area.value === seen)) area.value = seen = answer.result;
}

watch(["setup"], ({ setup }) => write("#path", setup.editable ? setup.path : "comes with Terpsi; terpsi new makes your own"));

watch(["view", "show", "status"], ({ view, show, status }) => {
  const stamp = view + status?.problem + show.text;
  if (openFor !== (openFor = stamp) && view === "edit") open(false);
});

one("#revert-source").onclick = () => open(true);

one("#save-source").onclick = async () => {
  const text = area.value;
  if (!(await ask("write_show", seen, text))) return;
  seen = text;
  tell("The show is saved.");
};

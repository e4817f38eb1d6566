// The cue list. A touch stands a cue by, and only GO fires it.
import { all, light, make, one } from "../dom.js";
import { command, state, tell, update, watch } from "../link.js";
import { joined, readSeconds } from "../words.js";

let marked;

watch(["show"], ({ show }) => {
  marked = null;
  one("#cue-list").replaceChildren(...show.cues.map(row));
});

function row({ number, name, material, next }) {
  const choose = () => (state.view === "edit" ? update({ edited: number }) : command("standby", number));
  const words = make("span", {}, make("strong", {}, name || material), make("small", {}, joined(name && material, next)));
  return make("li", {}, make("button.entry", { onclick: choose, value: number }, make("b", {}, number), words));
}

function mark({ status, view, edited }) {
  if (!status) return;
  light(one("#hold"), status.follow_ons_held);
  const marks = { playing: status.cue, standby: status.standby, edited: view === "edit" ? edited : null };
  if (marked === (marked = JSON.stringify(marks))) return;
  for (const button of all("#cue-list button")) {
    for (const [name, number] of Object.entries(marks)) button.classList.toggle(name, button.value === number);
  }
  (one("#cue-list .edited") ?? one("#cue-list .standby"))?.scrollIntoView({ block: "nearest", container: "nearest" });
}

watch(["show", "status", "view", "edited"], mark);

one("#hold").onclick = () => command("hold", !state.status.follow_ons_held);

one("#start-at").onsubmit = async ({ target }) => {
  const [place, cue] = [target.place.value, state.status.standby];
  const [bar, seconds] = [/^\s*(?:bar\s*)?(\d+)\s*$/i.exec(place), readSeconds(place)];
  if (cue === null) return tell("Stand a cue by first.", true);
  if (!bar && seconds === null) return tell("Give a bar, such as 9, or a time, such as 1:12.", true);
  await (bar ? command("start_at_bar", cue, Number(bar[1])) : command("start_at_time", cue, seconds));
};

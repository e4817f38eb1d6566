// Listen, and five tracks with their reasons. Listen's answer stays until the choreographer lets it go.
import { fill, light, make, one, write } from "../dom.js";
import { ask, command, nowS, state, tell, watch } from "../link.js";
import { clock, joined, trackName } from "../words.js";

const SHOWN = 5;
const STEADY_MS = 1500; // the list stands still under a hand

const list = one("#suggestion-list");
const thumbs = new Map();
let touchedMs = -Infinity;

list.onpointermove = list.onpointerdown = () => (touchedMs = performance.now());
one("#listen").onclick = () => command("listen", Number(one("#listen-length").value));
one("#follow-live").onclick = () => ask("follow_live");

watch(["show", "suggestions", "listened"], ({ suggestions, listened }) => {
  one("#follow-live").hidden = !listened;
  if (!listened && performance.now() - touchedMs < STEADY_MS) return;
  const [results, empty] = [(listened ?? suggestions)?.results ?? [], whyNone(state)];
  const shown = results.slice(0, SHOWN).map(({ file, start_s, speed, why }) => ({ file, start_s, speed, why }));
  fill("#suggestion-list", [shown, empty], () => (shown.length ? shown.map(row) : [make("li.hint", {}, empty)]));
});

watch(["suggestions"], ({ suggestions }) => {
  const at = (label, place) => place && `${label} ${trackName(place.file)}, ${clock(place.position_s)}`;
  write("#recognised", joined(at("Dancing", suggestions?.phrase), at("In the room:", suggestions?.heard)));
  one("#recognised").hidden = !one("#recognised").textContent;
});

function whyNone({ show, suggestions, listened }) {
  if (!show.catalogue) return "This show has no catalogue. To rehearse, run Terpsi on a folder of music.";
  if (suggestions?.track_count === 0) return "No music is in the catalogue yet.";
  return listened ? "Nobody was seen to dance; listen again." : "Waiting for some dancing.";
}

function row({ file, start_s, speed, why }, index) {
  const where = `from ${clock(start_s)}`;
  const words = make("span", {}, make("strong", {}, trackName(file), make("em", {}, where)), make("small", {}, why));
  // In front of an audience, a stray touch must not replace the cue.
  const play = () => (state.view === "rehearse" ? command("play_track", file, start_s, speed) : tell("Tracks are played from Rehearse."));
  const entry = make("button.entry", { onclick: play }, make("b", {}, index + 1), words);
  return make("li", {}, entry, thumb("like", "More like", file), thumb("dislike", "Not", file));
}

function thumb(name, label, file) {
  const button = make(`button.thumb.${name}`, { ariaLabel: `${label} ${trackName(file)}` });
  light(button, thumbs.get(file) === name);
  button.onclick = () => {
    thumbs.set(file, name);
    for (const each of button.parentNode.querySelectorAll(".thumb")) light(each, each === button);
    command(name, file);
  };
  return button;
}

watch(["now_s", "status"], ({ status }) => {
  const [startS, endS] = status?.listen_s ?? [];
  const counting = nowS() < startS;
  one("#listening").hidden = !status?.listen_s;
  one("#listening").className = counting ? "counting" : "";
  write("#listening", counting ? Math.ceil(startS - nowS()) : nowS() < endS ? `Dance · ${Math.ceil(endS - nowS())}` : "Choosing");
  light(one("#listen"), status?.listen_s);
});

// NOW, NEXT and GO.
import { fill, light, make, one, write } from "../dom.js";
import { press } from "../keys.js";
import { command, nowS, state, watch } from "../link.js";
import { clock, joined, trackName } from "../words.js";

const LANDINGS = { now: "at once", beat: "on the beat", bar: "on the bar", phrase: "on the phrase" };

export const findCue = (number) => state.show?.cues.find((cue) => cue.number === number);

one("#pause").onclick = () => command(state.status.paused ? "resume" : "pause");
one("#panic").onclick = () => press("Escape");

watch(["show"], ({ show }) => write("#title", (document.title = show.title)));

watch(["show", "status", "position"], ({ status, position }) => {
  if (!status) return;
  const [cue, next] = [findCue(status.cue), findCue(status.standby)];
  const track = status.passage !== null && position?.track;
  const chosen = track && track.file !== cue?.settings.play;
  write("#now-number", chosen ? "♪" : (status.cue ?? ""));
  write("#now-name", chosen ? trackName(track.file) : status.cue === null ? "Silence" : (cue?.name ?? ""));
  write("#next-number", status.standby ?? "");
  write("#next-name", next ? next.name : "End of the list");
  write("#next-detail", next ? joined(next.material, `lands ${LANDINGS[next.settings.land]}`) : "");
  one("#now").classList.toggle("idle", status.passage === null);
  one("#next").classList.toggle("idle", !next);
  write("#pause", status.paused ? "Resume" : "Pause");
  light(one("#pause"), status.paused);
  showFlags(status, position);
});

watch(["now_s", "status", "position", "bars"], ({ status, position, bars }) => {
  if (!status || !position) return;
  const playing = status.passage !== null && !position.ended;
  const bar = playing && !position.track && bars[position.bar];
  const place = bar ? `bar ${position.bar + 1}` : position.track && clock(position.track.position_s);
  write("#now-detail", playing ? joined(place, position.tempo_bpm && `${Math.round(position.tempo_bpm)} bpm`) : "");
  const beats = bar ? [Math.ceil(bar.length_ticks / bar.beat_ticks), Math.floor(position.tick / bar.beat_ticks)] : [0];
  fill("#beats", beats, ([count, now]) => Array.from({ length: count }, (_, beat) => make(beat === now ? "i.on" : "i")));
  write("#countdown", countdown(status, position));
  one("#now").classList.toggle("landing", position.landing_s !== null);
});

function countdown(status, position) {
  if (position.landing_s !== null) return `lands in ${position.landing_s.toFixed(1)} s`;
  return status.follow_on_s === null ? "" : `next in ${clock(Math.ceil(status.follow_on_s - nowS()))}`;
}

function showFlags(status, position) {
  const flags = {
    paused: status.paused,
    muted: status.muted,
    closed: status.closed,
    "follow-ons held": status.follow_ons_held,
    hushed: position?.hushed,
  };
  const raised = Object.keys(flags).filter((name) => flags[name]);
  fill("#flags", raised, (names) =>
    names.map((name) =>
      name === "muted" ? make("button.chip", { onclick: () => command("restore") }, "muted: restore") : make("span.chip", {}, name),
    ),
  );
}

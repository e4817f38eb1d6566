// The cue keys that have a field. The rest are written in the show's text, beside the form.
import { make } from "../dom.js";

const BETWEEN = /\s*(?:,|-|–|to)\s*/;
const number = (text) => (Number.isFinite(Number(text)) ? Number(text) : text); // The show names what is wrong.
const KINDS = {
  text: (text) => text,
  number,
  words: (text) => text.split(/\s*,\s*/),
  range: (text) => (BETWEEN.test(text) ? text.split(BETWEEN).map(number) : number(text)),
  switch: (text) => text === "true",
};
const SWITCH = ["true", "false"];

export const GROUPS = {
  "": { number: ["Number", "text"], name: ["Name", "text"], play: ["Plays", "text"] },
  Story: {
    "scene.emotion": ["Emotion", "text"],
    "scene.action": ["Action", "text"],
    "scene.characters": ["Characters", "words"],
    "scene.place": ["Place in the story", "text"],
    "mood.happy": ["Happy", "number"],
    "mood.heavy": ["Heavy", "number"],
    "mood.clear": ["Clear", "number"],
    "mood.violent": ["Violent", "number"],
  },
  Music: {
    tempo: ["Tempo range", "range"],
    distance: ["Distance", "number"],
    style: ["Style", "text"],
    key: ["Key", "text"],
    bars: ["Bars", "range"],
    land: ["Lands", "text", ["now", "beat", "bar", "phrase"]],
    level_db: ["Level, dB", "number"],
    fade_s: ["Fade, s", "number"],
  },
  Track: {
    start_s: ["Start, s", "number"],
    end_s: ["End, s", "number"],
    speed: ["Speed", "number"],
    loop: ["Loop", "switch", SWITCH],
  },
  Dancer: {
    follow: ["Follow", "number"],
    still: ["When still", "text", ["hush", "hold", "play", "swell"]],
    watch: ["Watch zone", "text"],
    listen: ["Follow the room", "switch", SWITCH],
  },
  "Follow on": {
    "next.after_s": ["After, s", "number"],
    "next.still_s": ["Still for, s", "number"],
    "next.empty_s": ["Empty for, s", "number"],
    "next.goto": ["Go to cue", "text"],
  },
};

const shown = (table, key) => [key.split(".").reduce((inner, part) => inner?.[part], table) ?? []].flat().join(", ");

/** An empty field shows, dimly, what the cue takes from the show's defaults. */
export function field(key, [label, kind, choices], { written, settings }) {
  const [value, placeholder] = [shown(written, key), shown(settings, key)];
  const options = (choices ?? []).map((choice) => new Option(choice, choice));
  const input = choices ? make("select", {}, new Option(value ? "default" : placeholder, ""), ...options) : make("input", { placeholder });
  Object.assign(input, { value, disabled: key.startsWith("next.") && Array.isArray(written.next) });
  const change = () => (input.value === value ? [] : [[key, input.value.trim() ? KINDS[kind](input.value.trim()) : null]]);
  return { change, label: make(key === "name" ? "label.wide" : "label", {}, make("span", {}, label), input) };
}

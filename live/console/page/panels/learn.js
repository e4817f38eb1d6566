// Every command that a pad, pedal or knob can give, with its key and what it has learnt.
import { fill, light, make, write } from "../dom.js";
import { ask, tell, watch } from "../link.js";
import { spaced } from "../words.js";

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** Each is a command's name and its values. */
function learnable({ commands, groups }, cues) {
  const valuesOf = (name) => {
    const { button, fader, arguments: [first] } = commands[name];
    return button || fader ? [[]] : first.kind === "switch" ? [[true], [false]] : [];
  };
  const general = Object.values(groups).flat().flatMap((name) => valuesOf(name).map((values) => [name, ...values]));
  return [...general, ...cues.map((number) => ["go", number])];
}

watch(["setup", "show", "midi"], ({ setup, show, midi }) =>
  fill("#bindings", [show.cues.map((cue) => cue.number), midi], ([cues]) =>
    learnable(setup, cues).map((wish) => row(wish, setup.commands[wish[0]], midi)),
  ),
);

function row(wish, { words, keys }, { bindings, learning }) {
  const [name, value] = wish;
  const title = `${spaced(name)} ${typeof value === "boolean" ? (value ? "on" : "off") : (value ?? "")}`.trim();
  const waiting = same(learning?.flat(), wish);
  const learn = make("button", { ariaLabel: `Learn ${title}` }, "Learn");
  light(learn, waiting);
  learn.onclick = async () => (waiting ? ask("stop_learning") : (await ask("learn", ...wish)) && tell("Press or move the control."));
  const triggers = Object.keys(bindings).filter((trigger) => same(bindings[trigger], wish));
  const forgets = triggers.map((trigger) => make("button.zone", { onclick: () => ask("forget", trigger) }, `${trigger} ×`));
  const shownKeys = value === undefined ? keys.map((key) => make("kbd", {}, key)) : [];
  return make("li", {}, make("span", {}, make("strong", {}, title, ...shownKeys), make("small", {}, words)), ...forgets, learn);
}

watch(["setup", "heard"], ({ setup, heard }) =>
  write("#heard", `OSC on port ${setup.osc_port}: ${heard.osc || "nothing yet"}\nMIDI: ${heard.midi || "nothing yet"}`),
);

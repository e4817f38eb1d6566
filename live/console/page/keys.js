// The show decides what a key means. The page only keeps typing, and a held key's repeats, away from it.
import { ask, state } from "./link.js";

const TYPED_IN = "textarea, select, input:not([type=range])";

export const press = (key) => ask("key", key, state.view === "rehearse");

function meant(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || !state.setup) return null;
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  if (key !== "Escape" && event.target.matches(TYPED_IN)) return null;
  return Object.values(state.setup.commands).some(({ keys }) => keys.includes(key)) ? key : null;
}

addEventListener("keydown", (event) => {
  const key = meant(event);
  if (event.repeat && event.target.matches("button")) event.preventDefault(); // Enter held on GO is one cue too.
  if (!key) return;
  event.preventDefault();
  if (!event.repeat) press(key);
});

// Firefox clicks the focused button when Space comes up.
addEventListener("keyup", (event) => meant(event) && event.preventDefault());

// A field that kept the keyboard would swallow the next GO.
addEventListener("submit", (event) => {
  event.preventDefault();
  document.activeElement.blur();
});
addEventListener("change", ({ target }) => target.matches("select") && target.blur());

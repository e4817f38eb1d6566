// How times, keys and files are written and read.

export const PITCHES = ["C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"];

export const keyName = (key) => `${PITCHES[key.tonic]} ${key.mode}`;
export const trackName = (file) => file.split(/[\\/]/).pop().replace(/\.[^.]+$/, "");
export const spaced = (name) => name.replaceAll("_", " ");
export const joined = (...parts) => parts.filter(Boolean).join(" · ");

export function clock(seconds) {
  const whole = Math.max(Math.floor(seconds), 0);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** "1:12", "72" or "72 s"; null for anything else. */
export function readSeconds(text) {
  const found = /^(?:(\d+):)?(\d+(?:\.\d+)?) ?s?$/.exec(text.trim());
  return found && 60 * Number(found[1] ?? 0) + Number(found[2]);
}

// Every track in the catalogue, to open at any time. The list grows while a folder is indexed.
import { fill, make, one, write } from "../dom.js";
import { ask, command, update, watch } from "../link.js";
import { trackName } from "../words.js";

const MOST_SHOWN = 200;

let readFor;

watch(["view", "progress", "suggestions"], async ({ view, progress, suggestions }) => {
  const indexing = progress && progress.done < progress.total;
  Object.assign(one("#indexing"), { hidden: !indexing, max: progress?.total || 1, value: progress?.done ?? 0 });
  const stamp = `${view} ${progress?.done} ${suggestions?.track_count}`;
  if (readFor !== (readFor = stamp) && view === "rehearse") update({ tracks: (await ask("tracks"))?.result ?? [] });
});

const search = one("#search");
search.oninput = () => update({ search: search.value });
update({ search: "" });

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

watch(["tracks", "search", "progress"], ({ tracks, search, progress }) => {
  const words = plain(search).split(/\s+/);
  const inFolder = (file) => plain(file.split(/[\\/]/).slice(-2).join(" "));
  const found = tracks.filter((file) => words.every((word) => inFolder(file).includes(word)));
  const left = progress ? progress.total - progress.done : 0;
  write("#track-count", left ? `${tracks.length}, and ${left} to index` : tracks.length);
  fill("#track-list", found.slice(0, MOST_SHOWN + 1), (files) => files.map(row));
});

function row(file, index) {
  if (index === MOST_SHOWN) return make("li.hint", {}, "Type to find the rest.");
  const open = make("button.entry", { title: file, onclick: () => command("play_track", file, 0, 1) });
  open.append(make("span", {}, make("strong", {}, trackName(file))));
  return make("li", {}, open);
}

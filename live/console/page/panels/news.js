// The last thing worth saying, and an alarm for as long as something is wrong.
import { one, write } from "../dom.js";
import { nowS, tell, watch } from "../link.js";
import { trackName } from "../words.js";

const SHOWN_S = 12;
const SENTENCES = {
  notice: ({ text }) => text,
  refused: ({ why }) => `Refused ${why}.`,
  restart: ({ worker, why }) => `The ${worker} is being started again: ${why}.`,
  phrase: ({ file }) => `Recognised the phrase ${trackName(file)}.`,
  panic: () => "Fading out. Panic again stops dead; nothing sounds until GO.",
  hard_stop: () => "Stopped dead. Nothing sounds until GO.",
};
const GOOD_NEWS = ["phrase"];

let lastSeen = 0;
let fading;

watch(["setup"], () => (lastSeen = 0));

watch(["news"], ({ news }) => {
  for (const [count, { time_s, name, details }] of news) {
    if (count <= lastSeen || nowS() - time_s > SHOWN_S) continue;
    if (name in SENTENCES) tell(SENTENCES[name](details), !GOOD_NEWS.includes(name));
    if (name === "refused") one("#go").animate({ background: ["var(--red)", "var(--red)", "var(--green)"] }, 700);
  }
  lastSeen = news.at(-1)?.[0] ?? 0;
});

watch(["told"], ({ told }) => {
  write("#news", told.text);
  one("#news").className = told.bad ? "bad" : "";
  clearTimeout(fading);
  fading = setTimeout(() => (one("#news").className = "old"), 1000 * SHOWN_S);
});

function sound({ connected, status, health }) {
  const trouble = Object.values(health?.workers ?? {}).find((lamp) => lamp.trouble)?.trouble;
  const problem = status?.problem && `The show plays on as it was. ${status.problem}`;
  const alarm = connected ? (trouble ?? problem) : "No link to Terpsi. If it is running, the sound goes on; trying again.";
  write("#alarm", alarm ?? "");
  one("#alarm").hidden = !alarm;
  document.body.classList.toggle("adrift", !connected);
}

watch(["connected"], sound);
watch(["status", "health"], sound);

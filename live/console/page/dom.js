// Users' text only ever becomes text nodes: nothing here, or anywhere in the page, parses HTML.

const FRAME_MS = 30;

export const one = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];

/** make("button.primary", { onclick }, "Save") */
export function make(kind, properties = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

export function write(selector, text) {
  const element = one(selector);
  if (element.textContent !== String(text)) element.textContent = text;
}

/** Build the children again only if what they show has changed, so that no button vanishes under a finger. */
export function fill(selector, shown, build) {
  const element = one(selector);
  const key = JSON.stringify(shown);
  if (element.shown === key) return;
  element.shown = key;
  element.replaceChildren(...build(shown));
}

export const light = (element, on) => (element.ariaPressed = String(Boolean(on)));
export const isLit = (element) => element.ariaPressed === "true";

const colours = {};
export const colour = (name) => (colours[name] ??= getComputedStyle(document.body).getPropertyValue(`--${name}`));

/** Redraw a canvas while it can be seen, in the units of the page; with `shown`, only when one of those changes. */
export function animate(canvas, draw, shown = () => [performance.now()]) {
  const pen = canvas.getContext("2d");
  let [drawn, drawnMs] = [[], 0];
  function frame(timeMs) {
    requestAnimationFrame(frame);
    const { clientWidth: width, clientHeight: height } = canvas;
    const due = [width, height, ...shown()];
    if (!width || timeMs - drawnMs < FRAME_MS || due.every((part, index) => part === drawn[index])) return;
    [drawn, drawnMs] = [due, timeMs];
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    draw(pen, width, height);
  }
  requestAnimationFrame(frame);
}

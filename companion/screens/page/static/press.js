// The button that is under a finger. If it were replaced before the finger lifts, the tap would be lost.

const LONGEST_MS = 3000; // after which it is an elbow or a card, and the page must move on
const CLICK_MS = 300; // from the finger's lifting to its click, if one is coming
let pressed;
let timer;
let catchUp;
let behind = false;

const label = (button) => button.getAttribute("aria-label") ?? button.textContent;
const buttonsIn = (node) => (node instanceof Element ? [node, ...node.querySelectorAll("button")].filter((each) => each.matches("button")) : []);

// Whether a part must wait for the finger, because it would be drawn again with that same button.
export function mustWait(part, children) {
  const waits = Boolean(pressed) && part.contains(pressed) && children.flatMap(buttonsIn).some((each) => label(each) === label(pressed));
  behind ||= waits;
  return waits;
}

export function afterWaiting(draw) {
  catchUp = draw;
}

function release() {
  pressed = undefined;
  if (behind) setTimeout(catchUp); // The click must reach its button first.
  behind = false;
}

function releaseIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(release, ms);
}

addEventListener("pointerdown", (event) => {
  pressed = event.target.closest("button");
  releaseIn(LONGEST_MS);
}, true);
addEventListener("pointerup", () => releaseIn(CLICK_MS), true);
for (const kind of ["click", "pointercancel"]) addEventListener(kind, release, true);

// Tracks the button that is being pressed.
// If a redraw replaced that button before the finger lifted, the tap would be lost.

const LONGEST_MS = 3000; // A longer press is probably an elbow or a card on the screen, so redrawing resumes.
const CLICK_MS = 300; // If a click is coming, it arrives within this time after the finger lifts.
let pressed;
let timer;
let catchUp;
let behind = false;

const label = (button) => button.getAttribute("aria-label") ?? button.textContent;
const buttonsIn = (node) => (node instanceof Element ? [node, ...node.querySelectorAll("button")].filter((each) => each.matches("button")) : []);

// Returns whether a part's redraw must wait, because it would replace the pressed button with one of the same label.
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

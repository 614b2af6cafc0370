// Flags that outlive the page. In a browser that allows no storage at all, none is ever set.

function note(name) {
  const key = `gofish ${name}`;
  return {
    get isSet() {
      try {
        return localStorage.getItem(key) === "true";
      } catch {
        return false;
      }
    },
    set isSet(value) {
      try {
        localStorage.setItem(key, value);
      } catch {
        // There is nowhere to keep it.
      }
    },
  };
}

export const inPlay = note("in play"); // A game is unfinished, so an update must wait.
export const installed = note("installed"); // If this is set and no release is installed, the browser has evicted it.
// A phone that runs out of memory kills the tab without a word. This is set while that is likeliest, so that the next
// visit can do without hearing instead of dying in the same way.
export const straining = note("straining");

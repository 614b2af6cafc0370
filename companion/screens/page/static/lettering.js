// Writes a card's name as large as its space allows. SVG cannot wrap text, so the lines are measured here.

import { shape } from "./parts.js";

const LEADING = 1.15;
const MIDDLE = 0.35; // The middle of a line of text is this far above its baseline, as a share of its size.
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `800 100px ${getComputedStyle(document.documentElement).fontFamily}`;

export const lettering = (text, x, y, size) => shape("text", { x, y, "font-size": size }, text);
export const widthOf = (text, size) => (ruler.measureText(text.trim()).width * size) / 100;

function linesOf(pieces, fits) {
  const lines = [];
  for (const piece of pieces) {
    if (lines.length && fits(lines.at(-1) + piece)) lines.push(lines.pop() + piece);
    else lines.push(piece);
  }
  return lines;
}

// A word is broken only if it would otherwise be smaller than `smallest`.
export function wrapped(text, { x, y, width, height, largest, smallest }) {
  for (let size = largest; ; size *= 0.95) {
    const fits = (line) => widthOf(line, size) <= width;
    const pieces = text.match(/[^ -]*[ -]?/g).flatMap((word) => (fits(word) || size > smallest ? [word] : [...word]));
    const lines = linesOf(pieces, fits);
    if (lines.every(fits) && lines.length * size * LEADING <= height) {
      return lines.map((line, row) => lettering(line, x, y + size * (MIDDLE + (row - (lines.length - 1) / 2) * LEADING), size));
    }
  }
}

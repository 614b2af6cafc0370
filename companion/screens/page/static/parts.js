// Small builders. Text only ever goes in as text, so a name cannot become markup.

const CREATURES = ["fish", "whale", "turtle", "octopus", "starfish", "crab", "jellyfish", "snail", "puffer", "shark"];
const SVG = "http://www.w3.org/2000/svg";

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function creature(seat) {
  const picture = document.createElementNS(SVG, "svg");
  const use = document.createElementNS(SVG, "use");
  picture.setAttribute("class", `creature seat-${seat}`);
  picture.setAttribute("viewBox", "0 0 100 100");
  picture.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `creatures.svg#${CREATURES[seat]}`);
  picture.append(use);
  return picture;
}

export const counted = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;

export function scatter(parent, count) {
  parent.replaceChildren(...Array.from({ length: count }, (_, index) => {
    const speck = element("i", { className: `seat-${index % 7}` });
    for (const name of ["--x", "--size", "--when"]) speck.style.setProperty(name, Math.random());
    return speck;
  }));
}

// What the page shows only when the referee runs in this browser: one large button, and the download's progress.

import { $, element } from "./parts.js";

const button = element("button", { id: "start", className: "main", hidden: true });
const [label, bar] = [element("span"), element("progress")];
const download = element("label", { id: "download", hidden: true }, label, bar);
$("subtitles").after(button);
$("hearing").before(download);

export function offer(text, act) {
  const onclick = () => {
    button.hidden = true;
    act();
  };
  Object.assign(button, { textContent: text, hidden: false, onclick });
}

export function drawDownload({ done, total }) {
  download.hidden = done >= total;
  if (download.hidden) return;
  bar.value = done / total;
  label.textContent = `My ears: ${Math.floor(100 * bar.value)}%`;
}

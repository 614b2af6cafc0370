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

export function drawDownload(progress) {
  download.hidden = !progress;
  if (!progress) return;
  bar.value = progress.done / progress.total;
  label.textContent = `My ears: ${Math.floor(100 * bar.value)}%`;
}

// What the parts of an attendee's page share: its words, and the enlarged display.

import { activate } from "./stimulus.js";

export const byId = (id) => document.getElementById(id);

const words = JSON.parse(document.querySelector("main").dataset.words);

export function say(key, values = {}) {
  return words[key].replace(/\{(\w*)\}/g, (whole, name) => values[name] ?? whole);
}

// With `onRow`, a tap on a row's name chooses that row.
export function enlarge(picture, title, onRow) {
  const [dialog, large] = [byId("enlarged"), byId("large")];
  byId("enlarged-title").textContent = title;
  byId("enlarged-hint").textContent = say(onRow && picture.rows.length ? "enlarged_pick" : "enlarged_hint");
  large.innerHTML = picture.svg;
  activate(large.firstElementChild);
  large.onclick = ({ target, clientX: x, clientY: y }) => {
    // By position, since the text of a stimulus that reacts takes no clicks.
    const text = [...large.querySelectorAll("text")].find((node) => {
      const box = node.getBoundingClientRect();
      return box.width && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    })?.textContent;
    if (!onRow || !text || target.closest("[role=button]")) return;
    // A label may be followed by its value, or cut short.
    const named = picture.rows.filter(([, label]) => text.startsWith(label) || (text.endsWith("…") && label.startsWith(text.slice(0, -1))));
    const [row] = named.sort(([, a], [, b]) => b.length - a.length);
    if (!row) return;
    dialog.close();
    onRow(row[0]);
  };
  dialog.showModal();
  // The variants differ on the right; the patient's table on the left is the same in all.
  large.scrollLeft = large.scrollWidth * 0.71 - large.clientWidth / 2;
}

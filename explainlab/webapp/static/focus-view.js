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
  const reacts = large.querySelector("[role=button]");
  activate(large.firstElementChild);
  large.onclick = ({ target }) => {
    const text = target.closest("text")?.textContent;
    if (!onRow || !text || (reacts && target.closest("[role=button]"))) return;
    // A label may be followed by its value, or cut short.
    const named = picture.rows.filter(([, label]) => text.startsWith(label) || (text.endsWith("…") && label.startsWith(text.slice(0, -1))));
    const [row] = named.sort(([, a], [, b]) => b.length - a.length);
    if (!row) return;
    dialog.close();
    onRow(row[0]);
  };
  dialog.showModal();
  // The variants differ on the right; the patient's table on the left is the same in all.
  large.scrollLeft = Math.max(0, large.scrollWidth * 0.37);
}

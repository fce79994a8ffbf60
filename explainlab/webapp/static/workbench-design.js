// Editing the selected variant, keeping it, and putting it into the study.

import { element, write } from "./dom.js";
import { controls } from "./workbench-controls.js";
import { ask } from "./workbench-server.js";
import { alike, displayOf, isEdited, letter, selectedPane, study, update, updatePane, variantOf, view, watch } from "./workbench-view.js";
import { attempt, byId, choices, on, tell } from "./workbench-widgets.js";

// What the controls show. They are made again only when something else changes it, to keep the focus.
let shown, named;
const key = ({ display, options }) => JSON.stringify([view.selected, display, options, study.build]);

function setOption(name, value) {
  const options = { ...selectedPane().options, [name]: value };
  if (value === undefined) delete options[name];
  shown = key({ ...selectedPane(), options });
  updatePane(view.selected, { options });
}

// Options carry over to another display that declares them alike.
function setDisplay(name) {
  const pane = selectedPane();
  const kind = (display, option) => JSON.stringify({ ...display?.schema.properties?.[option], default: 0, description: 0 });
  const next = displayOf({ display: name });
  const options = Object.entries(pane.options).filter(([option]) => option in (next.schema.properties ?? {}) && kind(next, option) === kind(displayOf(pane), option));
  updatePane(view.selected, { display: name, options: Object.fromEntries(options), name: pane.name === pane.display ? name : pane.name });
}

function freeName(pane) {
  const kept = [...study.conditions, ...study.saved].map(({ name }) => name.toLowerCase());
  if (!isEdited(pane) || study.saved.some(({ name }) => name === pane.name) && !study.conditions.some(({ name }) => name === pane.name)) return pane.name;
  let number = 2;
  while (kept.includes(`${pane.display}-${number}`.toLowerCase())) number++;
  return `${pane.display}-${number}`;
}

const draft = () => ({ ...variantOf(selectedPane()), name: byId("name").value.trim() });

function offer() {
  const variant = draft();
  const [saved, condition] = [study.saved, study.conditions].map((all) => all.find(({ name }) => name === variant.name));
  const listed = Boolean(condition) && alike(condition, variant);
  write(byId("save"), !saved ? "Save" : alike(saved, variant) ? "Saved" : "Replace");
  write(byId("promote"), listed ? "In the study" : "Add to study");
  byId("save").disabled = listed || byId("save").textContent === "Saved";
  byId("promote").disabled = listed;
  byId("delete").hidden = !saved;
}

function render() {
  if (view.tab !== "design") return;
  const pane = selectedPane();
  const display = displayOf(pane);
  write(byId("editing"), letter(view.selected));
  if (named !== `${view.selected} ${freeName(pane)}`) byId("name").value = freeName(pane);
  named = `${view.selected} ${freeName(pane)}`;
  offer();
  if (shown === key(pane)) return;
  shown = key(pane);
  if (byId("display").length !== study.displays.length) byId("display").replaceChildren(...choices(study.displays.map(({ name }) => [name, name])));
  byId("display").value = pane.display;
  write(byId("summary"), display?.summary ?? "");
  const made = display ? controls(display, pane.options, setOption) : [];
  byId("options").replaceChildren(...(made.length ? made : [element("p", { class: "hint" }, "This display has no options.")]));
}

function keep(control, path, news) {
  return attempt(control, async () => {
    if (!byId("name").reportValidity()) return;
    const [variant, index] = [draft(), view.selected];
    Object.assign(study, await ask(path, variant));
    if (path === "forget") update();
    else updatePane(index, { name: variant.name });
    tell(news(`“${variant.name}”`));
  });
}

export function startDesign() {
  on(byId("display"), "change", ({ target }) => setDisplay(target.value));
  on(byId("name"), "input", offer);
  on(byId("keep"), "submit", (event) => {
    event.preventDefault();
    keep(byId("save"), "save", (name) => `Saved ${name} in variants.toml.`);
  });
  on(byId("promote"), "click", ({ target }) => keep(target, "condition", (name) => `Added ${name} to study.toml as a condition.`));
  on(byId("delete"), "click", ({ target }) => keep(target, "forget", (name) => `Deleted ${name} from variants.toml. Save brings it back.`));
  watch(render);
}

// Makes a stimulus react, by the rules that charts/scene.py writes into its SVG.
// Offline pages inline this file, so it imports nothing and needs no style sheet.

// `onInteraction` gets {label, changes, state, input, event} after each press that changes the state.
// Returns {state, set}, or null for a still picture. `set(values)` changes the state unreported.
export function activate(svg, onInteraction = () => {}) {
  if (!svg?.dataset.state) return null;
  if (svg.reaction) return svg.reaction;
  const state = JSON.parse(svg.dataset.state);
  const parts = [...svg.querySelectorAll("[data-when], [data-sets], [data-shifts]")].map(partOf);
  const buttons = parts.filter(({ sets }) => sets);
  const holds = ([name, value]) => state[name] === value;
  const shown = ({ when }) => when.every(holds);

  function set(values) {
    Object.assign(state, values);
    svg.dataset.state = JSON.stringify(state);
    for (const part of parts) {
      const offset = part.shifts.filter(holds).reduce((sum, shift) => sum + shift[2], 0);
      attribute(part.node, "display", shown(part) ? null : "none");
      attribute(part.node, "transform", offset ? `translate(0,${offset})` : null);
    }
  }

  function press(button, input, event) {
    const changed = button.sets.filter((pair) => !holds(pair));
    if (!changed.length) return;
    const [changes, focused] = [Object.fromEntries(changed), document.activeElement === button.node];
    set(changes);
    // A button that hides itself hands the focus to the one that undoes it.
    if (focused && !shown(button)) {
      const visible = buttons.filter(shown);
      const undo = visible.find(({ sets }) => sets.some(([name]) => name in changes));
      (undo ?? visible[0])?.node.focus({ preventScroll: true });
    }
    onInteraction({ label: button.node.dataset.label, changes, state: { ...state }, input, event });
  }

  listen(svg, buttons, press);
  // The children of an image are hidden from screen readers. The description still speaks for the text.
  svg.setAttribute("role", "group");
  for (const text of svg.querySelectorAll("text")) text.setAttribute("aria-hidden", "true");
  return (svg.reaction = { state, set });
}

function partOf(node) {
  const { when = "{}", sets, shifts = "[]" } = node.dataset;
  const pairs = (json) => Object.entries(JSON.parse(json));
  return { node, when: pairs(when), sets: sets && pairs(sets), shifts: JSON.parse(shifts) };
}

function listen(svg, buttons, press) {
  let pointer = null;
  let clicked = false;
  for (const button of buttons) {
    const { node } = button;
    const looks = { role: "button", tabindex: 0, "aria-label": node.dataset.label, cursor: "pointer", "pointer-events": "all" };
    for (const [name, value] of Object.entries(looks)) node.setAttribute(name, value);
    node.addEventListener("pointerdown", (event) => (pointer = event.pointerType === "mouse" ? "mouse" : "touch"));
    // The focus stays on the question, where a slider or a text box needs it.
    node.addEventListener("mousedown", (event) => event.preventDefault());
    node.addEventListener("click", (event) => {
      // The second half of a double click that brought this stimulus up was not meant for it.
      if (event.detail > 1 && !clicked) return;
      clicked = true;
      press(button, pointer ?? "keyboard", event);
      pointer = null;
    });
    node.addEventListener("keydown", (event) => {
      if (!["Enter", " "].includes(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) press(button, "keyboard", event);
    });
  }
  // Two quick taps are two presses, not a zoom.
  svg.style.touchAction = "manipulation";
}

function attribute(node, name, value) {
  if (value === null) node.removeAttribute(name);
  else node.setAttribute(name, value);
}

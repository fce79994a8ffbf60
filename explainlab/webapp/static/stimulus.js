// Makes a stimulus react, by the rules that charts/scene.py writes into its SVG.
// Offline pages inline this file, so it imports nothing and needs no style sheet.

const RULED = "[data-when], [data-sets], [data-shifts], [data-slider], [data-scrolls], [data-prints]";

// `onInteraction` gets {label, changes, state, input, event, slid} after each press or move that
// changes the state. `slid` is a slider's value before the move.
// Returns {state, set, ready}, or null for a still picture. `set(values)` changes the state
// unreported. `ready` is a promise if there are volumes to unpack before their slices can change.
export function activate(svg, onInteraction = () => {}) {
  if (!svg?.dataset.state) return null;
  if (svg.reaction) return svg.reaction;
  const state = JSON.parse(svg.dataset.state);
  const parts = [...svg.querySelectorAll(RULED)].map(partOf);
  const buttons = parts.filter(({ sets }) => sets);
  const holds = ([name, value]) => state[name] === value;
  const shown = ({ when }) => when.every(holds);
  const volumes = volumesOf(svg, state);

  function set(values) {
    Object.assign(state, values);
    svg.dataset.state = JSON.stringify(state);
    for (const part of parts) {
      const offset = part.shifts.filter(holds).reduce((sum, shift) => sum + shift[2], 0);
      attribute(part.node, "display", shown(part) ? null : "none");
      attribute(part.node, "transform", offset ? `translate(0,${offset})` : null);
      follow(part, state);
    }
    volumes?.paint();
  }

  function slide({ node, slider: [name, last] }, to, input, event) {
    const slid = Number(state[name]);
    const value = Math.min(Math.max(to(slid), 1), last);
    if (value === slid || !Number.isInteger(value)) return;
    const changes = { [name]: String(value) };
    set(changes);
    onInteraction({ label: node.dataset.label, changes, state: { ...state }, input, event, slid });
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
  for (const part of parts.filter(({ slider }) => slider)) {
    const move = (...how) => slide(part, ...how);
    listenToSlider(part, move);
    for (const { node, scrolls } of parts) if (node === part.node || scrolls === part.slider[0]) listenToWheel(svg, node, move);
  }
  for (const part of parts) follow(part, state);
  // The children of an image are hidden from screen readers. The description still speaks for the text.
  svg.setAttribute("role", "group");
  for (const text of svg.querySelectorAll("text")) text.setAttribute("aria-hidden", "true");
  return (svg.reaction = { state, set, ready: volumes?.ready });
}

function partOf(node) {
  const rule = (name) => node.dataset[name] && JSON.parse(node.dataset[name]);
  const [when = {}, sets, shifts = [], slider, scrolls, prints] = ["when", "sets", "shifts", "slider", "scrolls", "prints"].map(rule);
  return { node, when: Object.entries(when), sets: sets && Object.entries(sets), shifts, slider, scrolls, prints };
}

// Brings a slider's knob, a printed value, and what screen readers say of a button into line with the state.
function follow({ node, sets, slider, prints }, state) {
  if (sets) attribute(node, "aria-current", sets.every(([name, value]) => state[name] === value) ? "true" : null);
  for (const text of prints ? node.querySelectorAll("[data-text]") : []) {
    text.textContent = text.dataset.text.split("{}").join(state[prints]);
  }
  if (!slider) return;
  const [name, last, left, right] = slider;
  const travel = ((state[name] - 1) * (right - left)) / Math.max(last - 1, 1);
  attribute(node.querySelector("[data-knob]"), "transform", `translate(${travel},0)`);
  attribute(node, "aria-valuenow", state[name]);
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

const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -Infinity, End: Infinity };

function listenToSlider({ node, slider: [, last, left, right] }, move) {
  const looks = { role: "slider", tabindex: 0, "aria-label": node.dataset.label, "aria-valuemin": 1, "aria-valuemax": last };
  for (const [name, value] of Object.entries({ ...looks, cursor: "ew-resize", "pointer-events": "all" })) node.setAttribute(name, value);
  const drag = (event) => {
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(node.getScreenCTM().inverse());
    move(() => 1 + Math.round(((x - left) / (right - left)) * (last - 1)), event.pointerType === "mouse" ? "mouse" : "touch", event);
  };
  node.addEventListener("mousedown", (event) => event.preventDefault());
  // Browsers ignore touch-action inside an SVG, and would scroll the page in place of the drag.
  node.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  node.addEventListener("pointerdown", (down) => {
    if (down.button) return;
    // The drag goes on beyond the slider, until the pointer is lifted or the stimulus is gone.
    const held = new AbortController();
    const on = (type, act) => addEventListener(type, (event) => event.pointerId === down.pointerId && act(event), { signal: held.signal });
    on("pointermove", (event) => (event.buttons && node.isConnected ? drag(event) : held.abort()));
    for (const type of ["pointerup", "pointercancel"]) on(type, () => held.abort());
    drag(down);
  });
  node.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(STEPS, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    move((value) => value + STEPS[event.key], "keyboard", event);
  });
}

const NOTCH_PX = 40;
const SPIN_MS = 150;
const spin = { svg: null, at: -Infinity, pixels: 0 };

// A notch of a wheel is one step. A touchpad's small moves add up to one.
function listenToWheel(svg, node, move) {
  node.setAttribute("pointer-events", "all");
  const turn = (event) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    const fresh = event.timeStamp - spin.at > SPIN_MS;
    Object.assign(spin, { at: event.timeStamp }, fresh && { svg, pixels: 0 });
    // A wheel that still coasts from the last stimulus was not meant for this one.
    if (spin.svg !== svg) return;
    spin.pixels += event.deltaMode || fresh ? Math.sign(event.deltaY) * NOTCH_PX : event.deltaY;
    if (Math.abs(spin.pixels) < NOTCH_PX) return;
    const step = Math.sign(spin.pixels);
    spin.pixels = 0;
    move((value) => value + step, "mouse", event);
  };
  node.addEventListener("wheel", turn, { passive: false });
}

// The stacks of charts/stacks.py. No canvas is used: browsers that resist tracking falsify its pixels.
function volumesOf(svg, state) {
  const stacks = [...svg.querySelectorAll("[data-stack]")].map((node) => ({ node, ...JSON.parse(node.dataset.stack) }));
  if (!stacks.length) return null;
  const held = {};
  for (const { dataset } of svg.querySelectorAll("[data-palette]")) held[dataset.palette] = coloursOf(dataset.rgba);
  for (const { node } of stacks) if (node.hasAttribute("image-rendering")) node.style.imageRendering = "pixelated";

  function paint() {
    for (const stack of stacks) {
      const { node, name, first, step, sizes, voxels, palette } = stack;
      const index = Math.floor((state[name] - first) / step);
      if (node.dataset.slice === String(index) || node.closest('[display="none"]')) continue;
      // Better no slice than one that is not the one named.
      const there = held[voxels] && index >= 0 && index < sizes[2];
      attribute(node, "data-slice", there ? String(index) : null);
      attribute(node, "visibility", there ? null : "hidden");
      if (there) node.setAttribute("href", bitmap(stack, index, held[voxels], held[palette]));
    }
  }

  const volumes = [...svg.querySelectorAll("[data-voxels]")];
  const ready = Promise.all(volumes.map(async ({ dataset }) => (held[dataset.voxels] = await unpacked(dataset))));
  return { paint, ready: ready.then(paint) };
}

async function unpacked({ packed, lags }) {
  const characters = atob(packed);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const levels = new Uint8Array(await new Response(stream).arrayBuffer());
  for (const lag of JSON.parse(lags)) for (let at = lag; at < levels.length; at++) levels[at] += levels[at - lag];
  return levels;
}

// Each level's four bytes in a BMP file.
function coloursOf(rgba) {
  return rgba.match(/.{8}/g).map((hex) => [4, 2, 0, 6].map((at) => parseInt(hex.slice(at, at + 2), 16)));
}

// As a BMP file with a version 4 header: the simplest format that has transparency. That takes four
// bytes for a pixel, where an opaque image takes one and a table of colours.
function bitmap({ sizes: [width, height], strides: [across, down, through] }, index, levels, colours) {
  const depth = colours.every((colour) => colour[3] === 255) ? 1 : 4;
  const [table, pitch] = [depth === 1 ? colours.flat() : [], 4 * Math.ceil((depth * width) / 4)];
  const start = 122 + table.length;
  const file = new Uint8Array(start + pitch * height);
  const header = [file.length, 0, start, 108, width, height, 1 + (depth << 19), depth === 1 ? 0 : 3, pitch * height, 0, 0];
  header.push(table.length / 4, 0, 0xff0000, 0xff00, 0xff, 0xff000000, 0x73524742);
  file.set([66, 77, ...header.flatMap((word) => [0, 8, 16, 24].map((bits) => (word >>> bits) & 255))]);
  file.set(table, 122);
  for (let row = 0; row < height; row++) {
    const [from, to] = [index * through + (height - 1 - row) * down, start + row * pitch];
    for (let column = 0; column < width; column++) {
      if (depth === 1) file[to + column] = levels[from + column * across];
      else file.set(colours[levels[from + column * across]], to + 4 * column);
    }
  }
  let text = "";
  for (let at = 0; at < file.length; at += 8192) text += String.fromCharCode.apply(null, file.subarray(at, at + 8192));
  return `data:image/bmp;base64,${btoa(text)}`;
}

function attribute(node, name, value) {
  if (value === null) node.removeAttribute(name);
  else if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}

// Lists the texts that Chromium lays over each other, across the edge of a fill, or too small.
// Plots join many marks in one path, so this tests the ink, where displays/measure.js tests boxes.
async (svg) => {
  await Promise.all([...document.fonts].map((face) => face.load()));
  document.body.innerHTML = svg;
  const canvas = document.body.firstElementChild.getBoundingClientRect();
  const meets = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((node) => !node.closest('[display="none"]'));
  const fills = shown(":is(path, rect, circle)[fill]:not([fill=none], [fill-opacity])").map((node) => ({ node, box: node.getBoundingClientRect() }));
  const ground = (near, [x, y]) => near.findLast(({ node }) => node.isPointInFill(new DOMPoint(x, y).matrixTransform(node.getScreenCTM().inverse())))?.node.getAttribute("fill");
  const texts = shown("text").map((node) => {
    const { left, right, top, bottom, height } = node.getBoundingClientRect();
    // A line's box is taller than its letters.
    return { node, box: { left: left + 0.5, right: right - 0.5, top: top + 0.15 * height, bottom: bottom - 0.15 * height } };
  });
  // A chosen button repeats its words on an opaque face, which hides the first ones.
  const precedes = (a, b) => a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING;
  const covers = (a, b) => a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;
  const repainted = (old, node) => old.node.textContent === node.textContent && fills.some((fill) => precedes(old.node, fill.node) && precedes(fill.node, node) && covers(fill.box, old.box));
  return texts.flatMap(({ node, box }, index) => {
    const faults = texts.slice(0, index).filter((other) => meets(box, other.box) && !repainted(other, node)).map((other) => `overlaps ${other.node.textContent}`);
    const near = fills.filter((fill) => meets(box, fill.box));
    const points = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [box.top, box.bottom].map((y) => [box.left + share * (box.right - box.left), y]));
    if (new Set(points.map((point) => ground(near, point))).size > 1) faults.push("crosses an edge");
    if (box.left < canvas.left || box.right > canvas.right || box.top < canvas.top || box.bottom > canvas.bottom) faults.push("is clipped");
    if (parseFloat(getComputedStyle(node).fontSize) < 13) faults.push("is small");
    return faults.map((fault) => `${node.textContent}: ${fault}`);
  });
}

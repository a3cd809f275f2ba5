// Making elements, and numbers for them to show.

const SVG_TAGS = new Set(["svg", "path", "line", "rect", "circle", "text", "image"]);

// Children are appended as nodes or as text, never parsed, so users' names stay text.
export function element(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Enough digits to tell apart values that differ by a hundredth of `span`.
export function formatNumber(value, span = Math.abs(value), digits = 3) {
  if (!Number.isFinite(value)) return "undefined";
  const extra = Math.max(0, Math.floor(Math.log10(Math.abs(value) / span)) || 0);
  const shown = Number(value.toPrecision(Math.min(15, digits + extra)));
  const size = Math.abs(shown);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) return shown.toExponential();
  return shown.toLocaleString("en-US", { maximumFractionDigits: 12, useGrouping: size >= 1e4 });
}

// A small plot that can be redrawn many times a second, which a Vega chart cannot.

import { element, formatNumber } from "./elements.js";

const AREA = { left: 56, right: 392, top: 8, bottom: 262, width: 400, height: 300 };

function ticksOf([low, high]) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 3));
  const step = power * [5, 2, 1].find((times) => (high - low) / (times * power) >= 2.999);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

// An axis has a `name` and `ends`, and may have its own `ticks` and a `stretch` of its values.
export class Plot {
  constructor(across, up, label) {
    const scale = ({ ends, stretch = Number }, from, to) => (value) =>
      from + ((stretch(value) - stretch(ends[0])) / (stretch(ends[1]) - stretch(ends[0]))) * (to - from);
    this.x = scale(across, AREA.left, AREA.right);
    this.y = scale(up, AREA.bottom, AREA.top);
    this.box = { x: AREA.left, y: AREA.top, width: AREA.right - AREA.left, height: AREA.bottom - AREA.top };
    this.marks = element("svg", { ...this.box, viewBox: Object.values(this.box).join(" ") });
    const text = (words, x, y, more) => element("text", { x, y, "text-anchor": "middle", ...more }, words);
    const ticks = ({ ticks, ends }) => (ticks ?? ticksOf(ends)).map((at) => [at, formatNumber(at, ends[1] - ends[0])]);
    this.node = element(
      "svg",
      { viewBox: `0 0 ${AREA.width} ${AREA.height}`, role: "img", "aria-label": label },
      this.marks,
      element("rect", { ...this.box, fill: "none", stroke: "#8c8c8c" }),
      ...ticks(across).map(([at, words]) => text(words, this.x(at), AREA.bottom + 14)),
      ...ticks(up).map(([at, words]) => text(words, AREA.left - 4, this.y(at) + 4, { "text-anchor": "end" })),
      text(across.name, (AREA.left + AREA.right) / 2, AREA.height - 6),
      text(up.name, -(AREA.top + AREA.bottom) / 2, 11, { transform: "rotate(-90)" }),
    );
  }

  line(points, style) {
    const within = (y) => Math.min(Math.max(y, -1e4), 1e4) || 0;
    const d = `M${points.map(([x, y]) => `${this.x(x)},${within(this.y(y))}`).join("L")}`;
    return element("path", { d, fill: "none", "stroke-width": 2.5, ...style });
  }
}

// A square picture from the colours of its cells, which run in rows from the top.
export function picture(colours, box) {
  const side = Math.sqrt(colours.length);
  const canvas = element("canvas", { width: side, height: side });
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(colours.flat()), side), 0, 0);
  return element("image", { ...box, href: canvas.toDataURL(), preserveAspectRatio: "none" });
}

// A control and a curve for each predictor, and the prediction at the chosen values.

import { element, formatNumber } from "./elements.js";
import { predictOutputs } from "./network.js";

const PLOT = { left: 42, right: 194, top: 8, bottom: 104, width: 200, height: 120 };
const CURVE_STEPS = 42;
const BEYOND_DATA = 0.2; // how far past the data's range the controls reach
const KNOBS_IN_VIEW = 12;

class Knob {
  constructor(predictor, onChange) {
    Object.assign(this, predictor);
    this.span = this.high - this.low || 1;
    this.start = this.levels.length ? this.start : this.rounded(this.start);
    this.svg = element("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img" });
    this.svg.setAttribute("aria-label", `The prediction along ${this.name}`);
    if (this.levels.length) {
      this.grid = this.levels.map((_, code) => code);
      this.ends = [-0.5, this.levels.length - 0.5];
      const options = this.levels.map((level, code) => element("option", { value: code }, level));
      this.inputs = [element("select", {}, ...options)];
    } else {
      const [min, max] = [this.low - BEYOND_DATA * this.span, this.high + BEYOND_DATA * this.span];
      this.ends = [min, max];
      this.grid = Array.from({ length: CURVE_STEPS + 1 }, (_, n) => min + ((max - min) * n) / CURVE_STEPS);
      this.inputs = [
        element("input", { type: "number", step: "any", placeholder: this.gapInput ? "missing" : "" }),
        element("input", { type: "range", min, max, step: "any", "aria-label": this.name }),
      ];
    }
    for (const input of this.inputs) {
      input.addEventListener("input", () => {
        const typed = input.value === "" ? NaN : Number(input.value);
        if (Number.isNaN(typed) && !this.gapInput) return;
        this.set(input.type === "range" ? this.rounded(typed) : typed, input);
        onChange();
      });
    }
    const [box, ...slider] = this.inputs;
    const label = element("label", {}, element("span", {}, this.name), box);
    this.node = element("div", { class: "vn-knob" }, label, this.svg, ...slider);
    this.set(this.start);
  }

  rounded(value) {
    const step = 10 ** Math.floor(Math.log10(this.span / 200));
    const neat = Number((Math.round(value / step) * step).toPrecision(12));
    // Rounding must not push a value at the edge of the data outside it.
    return value >= this.low && value <= this.high && (neat < this.low || neat > this.high) ? value : neat;
  }

  set(value, source) {
    this.value = value;
    for (const input of this.inputs) if (input !== source && !Number.isNaN(value)) input.value = value;
    this.node.classList.toggle("vn-outside", this.outside);
  }

  isOutside(value) {
    return !this.levels.length && (value < this.low || value > this.high);
  }

  get outside() {
    return this.isOutside(this.value);
  }

  draw(curves, now, [floor, ceiling], margin, palette) {
    const [min, max] = this.ends;
    const x = (value) => PLOT.left + ((value - min) / (max - min)) * (PLOT.right - PLOT.left);
    const y = (value) => PLOT.bottom - ((value - floor) / (ceiling - floor)) * (PLOT.bottom - PLOT.top);
    const opening = `0 ${PLOT.top - 2} ${PLOT.width} ${PLOT.bottom - PLOT.top + 4}`;
    const clipped = element("svg", { y: PLOT.top - 2, height: PLOT.bottom - PLOT.top + 4, viewBox: opening });
    const box = (from, to, opacity) =>
      element("rect", { x: x(from), width: x(to) - x(from), y: PLOT.top, height: PLOT.bottom - PLOT.top, fill: "#8c8c8c", opacity });
    const label = (text, across, up, anchor) => element("text", { x: across, y: up, "text-anchor": anchor }, text);
    const path = (unit, shift) => this.grid.map((value, step) => `${x(value)},${y(curves[step][unit] + shift)}`);
    const marks = [box(min, max, 0.07), clipped];
    marks.push(label(formatNumber(ceiling, ceiling - floor), PLOT.left - 4, PLOT.top + 6, "end"));
    marks.push(label(formatNumber(floor, ceiling - floor), PLOT.left - 4, PLOT.bottom, "end"));
    now.forEach((_, unit) => {
      const colour = palette[unit % palette.length];
      if (this.levels.length) {
        for (const code of this.grid) {
          const [across, level] = [x(code), curves[code][unit]];
          const reach = { x1: across, x2: across, y1: y(level - margin), y2: y(level + margin) };
          marks.push(element("line", { ...reach, stroke: colour, "stroke-width": 6, opacity: 0.25 }));
          marks.push(element("circle", { cx: across, cy: y(level), r: 3, fill: colour }));
        }
        return;
      }
      const band = `M${path(unit, margin).join("L")}L${path(unit, -margin).reverse().join("L")}Z`;
      clipped.append(element("path", { d: band, fill: colour, opacity: 0.18 }));
      clipped.append(element("path", { d: `M${path(unit, 0).join("L")}`, fill: "none", stroke: colour, "stroke-width": 2 }));
    });
    if (this.levels.length) {
      const longest = Math.max(...this.levels.map((level) => level.length));
      const names = this.levels.length * (longest + 1) <= 30 ? this.levels : ["in the menu's order"];
      const place = (code) => x(names.length > 1 ? code : (min + max) / 2);
      marks.push(...names.map((name, code) => label(name, place(code), PLOT.height - 3, "middle")));
    } else {
      marks.push(box(min, this.low, 0.18), box(this.high, max, 0.18));
      for (const end of new Set([this.low, this.high])) {
        marks.push(label(formatNumber(end, this.span), x(end), PLOT.height - 3, "middle"));
      }
    }
    if (this.value >= min && this.value <= max) {
      const at = { x1: x(this.value), x2: x(this.value), y1: PLOT.top, y2: PLOT.bottom };
      marks.push(element("line", { ...at, stroke: "currentColor", "stroke-dasharray": "3 3" }));
    }
    this.svg.replaceChildren(...marks);
  }
}

function readoutOf(state, now, span, palette) {
  if (now.length > 1) {
    const best = now.indexOf(Math.max(...now));
    const keys = state.outputs.map((name, unit) => {
      const swatch = element("i", { style: `background:${palette[unit % palette.length]}` });
      return element("span", { class: "vn-key" }, swatch, `${name} ${now[unit].toFixed(3)}`);
    });
    return ["Most likely: ", element("strong", {}, state.outputs[best]), element("br"), ...keys];
  }
  const show = (value) => (state.isProbability ? value.toFixed(3) : formatNumber(value, span, 4));
  const interval = state.margin
    ? ` (90% interval ${show(now[0] - state.margin)} to ${show(now[0] + state.margin)})`
    : "";
  const what = state.isProbability ? state.outputs[0] : `Predicted ${state.outputs[0]}`;
  const readout = [`${what}: `, element("strong", {}, show(now[0])), interval];
  if (!state.classes) return readout;
  const named = element("b", {}, state.classes[Number(now[0] >= state.threshold)]);
  return [...readout, `. At the threshold of ${show(state.threshold)}, it predicts `, named, "."];
}

export function mountProfiler(container, state, palette) {
  const margin = state.margin ?? 0;
  const knobs = state.predictors.map((predictor) => new Knob(predictor, update));
  const ranked = state.ranking.map((position) => knobs[position].node);
  const prediction = element("p", { class: "vn-prediction", role: "status" });
  const flag = element("p", { class: "vn-flag", role: "status" });
  const reset = element("button", { type: "button", class: "vn-button" }, "Reset to typical values");
  const rest = ranked.slice(KNOBS_IN_VIEW);
  const more = element("details", {}, element("summary", {}, `${rest.length} less important predictors`));
  more.append(element("div", { class: "vn-knobs" }, ...rest));
  // The scale only ever widens, so that curves visibly move instead of being refitted.
  let range = state.isProbability ? [0, 1] : [Infinity, -Infinity];

  function update() {
    const values = knobs.map((knob) => knob.value);
    const now = predictOutputs(state, values);
    const inView = more.open ? state.ranking : state.ranking.slice(0, KNOBS_IN_VIEW);
    const curves = inView.map((position) =>
      knobs[position].grid.map((value) => predictOutputs(state, values.with(position, value))),
    );
    // Beyond the data a curve may run off the scale, instead of flattening the rest.
    const withinData = inView.flatMap((position, n) =>
      curves[n].filter((_, step) => !knobs[position].isOutside(knobs[position].grid[step])),
    );
    for (const level of [...now, ...withinData.flat()].filter(Number.isFinite)) {
      range = [Math.min(range[0], level - margin), Math.max(range[1], level + margin)];
    }
    const scale = range[1] > range[0] ? range : [range[0] - 1, range[0] + 1];
    for (const [n, position] of inView.entries()) {
      knobs[position].draw(curves[n], now, scale, margin, palette);
    }
    prediction.replaceChildren(...readoutOf(state, now, scale[1] - scale[0], palette));
    prediction.dataset.outputs = JSON.stringify(now);
    const outside = knobs.filter((knob) => knob.outside).map((knob) => knob.name);
    flag.textContent = outside.length ? `Outside the data's range, so this is a guess: ${outside.join(", ")}` : "";
  }

  reset.addEventListener("click", () => {
    for (const knob of knobs) knob.set(knob.start);
    if (!state.isProbability) range = [Infinity, -Infinity];
    update();
  });
  more.addEventListener("toggle", update);
  container.replaceChildren(
    element("div", { class: "vn-readout" }, prediction, flag),
    element("div", { class: "vn-knobs" }, ...ranked.slice(0, KNOBS_IN_VIEW)),
    ...(rest.length ? [more] : []),
    reset,
  );
  update();
}

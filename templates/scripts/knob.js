// One predictor's control, and the curve of the prediction along it.

import { element, formatNumber } from "./elements.js";

const PLOT = { left: 42, right: 194, top: 8, bottom: 104, width: 200, height: 120 };
const CURVE_STEPS = 42;
const BEYOND_DATA = 0.2; // how far past the data's range the controls reach
const DIGIT_WIDTH = 6;

export class Knob {
  // It has a plot for each of `responses`, which are their names.
  constructor(predictor, responses, onChange) {
    Object.assign(this, predictor);
    this.span = this.high - this.low || 1;
    this.choices = this.isSwitch ? ["0 (no)", "1 (yes)"] : this.levels;
    this.start = this.isSwitch ? Math.round(this.start) : this.levels.length ? this.start : this.rounded(this.start);
    const viewBox = `0 0 ${PLOT.width} ${PLOT.height}`;
    this.responses = responses;
    this.plots = responses.map((name) => element("svg", { viewBox, role: "img", "aria-label": `${name} along ${this.name}` }));
    if (this.choices.length) {
      this.grid = this.choices.map((_, code) => code);
      this.ends = [-0.5, this.choices.length - 0.5];
      const options = this.choices.map((level, code) => element("option", { value: code }, level));
      this.inputs = [element("select", {}, ...options)];
    } else {
      const least = this.low >= 0 ? 0 : -Infinity; // no negative ages or amounts
      const min = Math.max(this.low - BEYOND_DATA * this.span, least);
      const max = this.high + BEYOND_DATA * this.span;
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
        this.set(input.type === "range" ? this.rounded(typed) : typed, input);
        onChange(this);
      });
    }
    const [box, ...slider] = this.inputs;
    const label = element("label", {}, element("span", {}, this.name), box);
    this.node = element("div", { class: "vn-knob" }, label, element("div", {}, ...this.plots), ...slider);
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
    return !this.choices.length && (value < this.low || value > this.high);
  }

  get outside() {
    return this.isOutside(this.value);
  }

  // Each step of the curve has its outputs, the ends of their interval, and its novelty.
  draw(response, curve, [floor, ceiling], palette, goal) {
    const [min, max] = this.ends;
    const limits = [ceiling, floor].map((limit) => formatNumber(limit, ceiling - floor));
    const left = Math.max(PLOT.left, ...limits.map((text) => 6 + DIGIT_WIDTH * text.length));
    const x = (value) => left + ((Math.min(Math.max(value, min), max) - min) / (max - min)) * (PLOT.right - left);
    const y = (value) => PLOT.bottom - ((value - floor) / (ceiling - floor)) * (PLOT.bottom - PLOT.top);
    const opening = `0 ${PLOT.top - 2} ${PLOT.width} ${PLOT.bottom - PLOT.top + 4}`;
    const clipped = element("svg", { y: PLOT.top - 2, height: PLOT.bottom - PLOT.top + 4, viewBox: opening });
    const box = (from, to, opacity) =>
      element("rect", { x: x(from), width: x(to) - x(from), y: PLOT.top, height: PLOT.bottom - PLOT.top, fill: "#8c8c8c", opacity, "shape-rendering": "crispEdges" });
    const label = (text, across, up, anchor) => element("text", { x: across, y: up, "text-anchor": anchor }, text);
    const path = (level) => this.grid.map((value, step) => `${x(value)},${y(level(curve[step]))}`);
    const half = (this.grid[1] - this.grid[0]) / 2 || 0.5;
    const unseen = this.grid.filter((_, step) => curve[step].isNovel);
    const marks = [box(min, max, 0.07), ...unseen.map((value) => box(value - half, value + half, 0.18)), clipped];
    marks.push(label(limits[0], left - 4, PLOT.top + 6, "end"), label(limits[1], left - 4, PLOT.bottom, "end"));
    curve[0].outputs.forEach((_, unit) => {
      const colour = palette[unit % palette.length];
      if (this.choices.length) {
        for (const [code, { outputs, interval }] of curve.entries()) {
          const reach = interval && { x1: x(code), x2: x(code), y1: y(interval[0]), y2: y(interval[1]) };
          if (reach) clipped.append(element("line", { ...reach, stroke: colour, "stroke-width": 6, opacity: 0.25 }));
          clipped.append(element("circle", { cx: x(code), cy: y(outputs[unit]), r: 3, fill: colour }));
        }
        return;
      }
      if (curve[0].interval) {
        const [lower, upper] = [0, 1].map((end) => path((step) => step.interval[end]));
        clipped.append(element("path", { d: `M${upper.join("L")}L${lower.reverse().join("L")}Z`, fill: colour, opacity: 0.18 }));
      }
      const line = `M${path((step) => step.outputs[unit]).join("L")}`;
      clipped.append(element("path", { d: line, fill: "none", stroke: colour, "stroke-width": 2 }));
    });
    if (this.choices.length) {
      const longest = Math.max(...this.choices.map((level) => level.length));
      const names = this.choices.length * (longest + 1) <= 30 ? this.choices : ["in the menu's order"];
      const place = (code) => x(names.length > 1 ? code : (min + max) / 2);
      marks.push(...names.map((name, code) => label(name, place(code), PLOT.height - 3, "middle")));
    } else {
      for (const end of new Set([this.low, this.high])) {
        const text = formatNumber(end, this.span);
        const across = Math.min(x(end), PLOT.width - (DIGIT_WIDTH * text.length) / 2);
        marks.push(label(text, across, PLOT.height - 3, "middle"));
      }
    }
    if (this.value >= min && this.value <= max) {
      const at = { x1: x(this.value), x2: x(this.value), y1: PLOT.top, y2: PLOT.bottom };
      marks.push(element("line", { ...at, stroke: "currentColor", "stroke-dasharray": "3 3" }));
    }
    for (const end of goal?.ends.filter((one) => one !== null) ?? []) {
      clipped.append(element("line", { x1: left, x2: PLOT.right, y1: y(end), y2: y(end), stroke: palette[2], "stroke-width": 1.5 }));
    }
    if (this.responses.length > 1) marks.push(label(this.responses[response], left + 3, PLOT.top + 10, "start"));
    this.plots[response].replaceChildren(...marks);
    this.plots[response].numbers = () => [
      ["value", this.choices.length ? this.choices : this.grid],
      ...curve[0].outputs.map((_, unit, all) => [all.length > 1 ? `class ${unit + 1}` : "prediction", curve.map((step) => step.outputs[unit])]),
      ...(curve[0].interval ? ["lower", "upper"] : []).map((name, end) => [name, curve.map((step) => step.interval[end])]),
    ];
  }
}

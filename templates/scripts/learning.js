// One network at each step of its training: its shape, its hidden units and its errors.

import { element, formatNumber } from "./elements.js";
import { forward, warped } from "./network.js";
import { Plot, picture } from "./plot.js";

const SIDE = 48;
const CURVE_STEPS = 160;
const MOST_UNITS = 12;
const STEP_MS = 140;
const ROWS = { training: "training", held: "held out" };

const rgb = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
const extent = (values) => [Math.min(...values), Math.max(...values)];
const widened = ([low, high]) => [low - 0.04 * (high - low), high + 0.04 * (high - low)];
const key = (colour, words) => element("span", { class: "vn-key" }, element("i", { style: `background:${colour}` }), words);

// From the first colour through clear to the second, as a share goes from 0 to 1.
function shade(share, palette, most = 130) {
  return [...rgb(palette[Number(share > 0.5)]), most * Math.min(1, Math.abs(2 * share - 1))];
}

function gridOf(axes) {
  const along = ({ ends: [low, high] }, share) => low + share * (high - low);
  if (axes.length === 1) return Array.from({ length: CURVE_STEPS + 1 }, (_, n) => [along(axes[0], n / CURVE_STEPS)]);
  return Array.from({ length: SIDE * SIDE }, (_, n) => [
    along(axes[0], ((n % SIDE) + 0.5) / SIDE),
    along(axes[1], 1 - (Math.floor(n / SIDE) + 0.5) / SIDE),
  ]);
}

class Shape {
  constructor(state, palette) {
    Object.assign(this, state, { palette });
    this.axes = state.axes.map((axis) => ({ ...axis, ends: widened(axis.ends) }));
    this.isCurve = this.axes.length === 1;
    this.grid = gridOf(this.axes);
    this.inputs = this.grid.map((values) => warped(values, this.network.warp));
    const up = this.axes[1] ?? { name: this.classes.length > 2 ? "Probability" : this.response, ends: this.range };
    this.plot = new Plot(this.axes[0], up, "The network's predictions over the data");
    this.dots = Object.entries(this.points).flatMap(([rows, points]) => points.map((point) => this.dot(point, rows)));
    this.units = element("div", { class: "vn-units" });
    // The same units at every step: those that end up doing most.
    const last = this.at(this.iterations.length - 1);
    const onward = this.network.outputLayers.at(-1);
    const work = (unit) => {
      const [low, high] = extent(last.map(({ hidden }) => hidden[unit]));
      return (high - low) * Math.hypot(...onward.map((weights) => weights[1 + unit]));
    };
    const ranked = last[0].hidden.map((_, unit) => [work(unit), unit]).sort((a, b) => b[0] - a[0]);
    this.shownUnits = ranked.slice(0, MOST_UNITS).map(([, unit]) => unit).sort((a, b) => a - b);
    this.unitCount = ranked.length;
  }

  at(step) {
    return this.inputs.map((inputs) => forward(this.network, step, inputs));
  }

  share(value) {
    return (value - this.range[0]) / (this.range[1] - this.range[0]);
  }

  dot(point, rows) {
    const observed = point.at(-1);
    const [red, green, blue, alpha] = shade(this.share(observed), this.palette, 1);
    const byValue = this.isCurve ? this.palette[0] : `rgba(${red},${green},${blue},${alpha})`;
    const fill = this.classes.length ? this.palette[observed % this.palette.length] : byValue;
    const height = this.isCurve && this.classes.length > 2 ? 0 : point[1];
    const ring = rows === "held" ? { stroke: "currentColor", "stroke-width": 1.3 } : { stroke: "#8c8c8c", "stroke-width": 0.4 };
    return element("circle", { cx: this.plot.x(point[0]), cy: this.plot.y(height), r: 3, fill, ...ring });
  }

  colour({ outputs }) {
    if (outputs.length === 1) return shade(this.share(outputs[0]), this.palette);
    const best = Math.max(...outputs);
    const colour = this.palette[Math.max(0, outputs.indexOf(best)) % this.palette.length];
    return [...rgb(colour), (130 * (best * outputs.length - 1)) / (outputs.length - 1)];
  }

  draw(step) {
    const values = this.at(step);
    this.plot.node.numbers = () => [
      ...this.axes.map((axis, n) => [axis.name, this.grid.map((point) => point[n])]),
      ...values[0].outputs.map((_, unit) => [`output ${unit + 1}`, values.map(({ outputs }) => outputs[unit])]),
    ];
    if (this.isCurve) {
      const curves = values[0].outputs.map((_, unit, all) =>
        this.plot.line(this.grid.map(([x], n) => [x, values[n].outputs[unit]]), {
          stroke: this.palette[all.length > 1 ? unit % this.palette.length : 1],
        }),
      );
      this.plot.marks.replaceChildren(...this.dots, ...curves);
    } else {
      this.plot.marks.replaceChildren(picture(values.map((value) => this.colour(value)), this.plot.box), ...this.dots);
    }
    this.units.replaceChildren(...this.shownUnits.map((unit) => this.unit(unit, values.map(({ hidden }) => hidden[unit]))));
  }

  unit(number, values) {
    const bounds = { tanh: [-1, 1], sigmoid: [0, 1] }[this.network.actHid];
    const reach = Math.max(...values.map(Math.abs), 1e-3);
    const [low, high] = bounds ?? [-reach, reach];
    const shares = values.map((value) => (value - low) / (high - low) || 0);
    const box = { width: SIDE, height: SIDE };
    const path = shares.map((share, n) => `${(n * SIDE) / CURVE_STEPS},${(0.95 - 0.9 * share) * SIDE}`);
    const mark = this.isCurve
      ? element("path", { d: `M${path.join("L")}`, fill: "none", stroke: this.palette[1], "stroke-width": 1.5 })
      : picture(shares.map((share) => shade(share, this.palette, 230)), box);
    const frame = element("rect", { ...box, fill: "none", stroke: "#8c8c8c" });
    return element("div", {}, element("svg", { viewBox: `0 0 ${SIDE} ${SIDE}` }, mark, frame), `h${number + 1}`);
  }

  get legend() {
    const scale = [`low ${this.response}`, `high ${this.response}`];
    const names = this.classes.length ? this.classes : this.isCurve ? [] : scale;
    const keys = names.map((name, code) => key(this.palette[code % this.palette.length], name));
    const rings = this.points.held ? "Ringed points are held out. " : "";
    const others = this.othersHeld ? "Other predictors are held at typical values, so the points need not match." : "";
    return element("p", { class: "vn-explain" }, ...keys, rings + others);
  }

  get aboutUnits() {
    if (!this.unitCount) return "This network has no hidden units.";
    const which = this.unitCount > MOST_UNITS ? `the ${MOST_UNITS} busiest hidden units respond` : "each hidden unit responds";
    return `What ${which} to, ${this.isCurve ? "along the same axis" : "on the same axes (orange is high)"}:`;
  }
}

class Errors {
  constructor({ iterations, errors, errorName }, palette) {
    Object.assign(this, { iterations, errors, errorName, colours: { training: "#8c8c8c", held: palette[3] } });
    const last = Math.max(iterations.at(-1), 1);
    const ticks = [0, 1, 3, 10, 30, 100, 300, 1000].filter((at) => at <= last);
    const across = { name: "Iteration", ends: [0, last], ticks, stretch: Math.log1p };
    // A held-out error that explodes runs off the top, instead of flattening the rest.
    const top = Math.min(Math.max(...Object.values(errors).flat()), 2.5 * Math.max(...errors.training));
    const name = errorName[0].toUpperCase() + errorName.slice(1);
    this.plot = new Plot(across, { name, ends: [0, 1.05 * top || 1] }, "Training and held-out error by iteration");
    this.plot.node.numbers = () => [["iteration", iterations], ...Object.entries(errors).map(([rows, values]) => [ROWS[rows], values])];
    this.legend = element("p", { class: "vn-explain" });
  }

  draw(step) {
    const { plot, iterations } = this;
    const lines = Object.entries(this.errors);
    const curves = lines.flatMap(([rows, values]) => {
      const points = values.map((value, n) => [iterations[n], value]);
      const stroke = this.colours[rows];
      return [plot.line(points, { stroke, opacity: 0.25 }), plot.line(points.slice(0, step + 1), { stroke })];
    });
    const now = { x1: plot.x(iterations[step]), x2: plot.x(iterations[step]), y1: 0, y2: 300 };
    plot.marks.replaceChildren(...curves, element("line", { ...now, stroke: "currentColor", "stroke-dasharray": "3 3" }));
    const keys = lines.map(([rows, values]) => key(this.colours[rows], `${ROWS[rows]} ${formatNumber(values[step])}`));
    const { held } = this.errors;
    const lowest = held ? `Held-out error is lowest at iteration ${iterations[held.indexOf(Math.min(...held))]}.` : "";
    this.legend.replaceChildren(...keys, element("br"), lowest);
  }
}

// With `live` there is no slider, as the last step is the present.
export function mountLearning(container, state, palette, live = false) {
  const last = state.iterations.length - 1;
  const shape = state.axes.length ? new Shape(state, palette) : null;
  const parts = [...(shape ? [shape] : []), new Errors(state, palette)];
  const slider = element("input", { type: "range", min: 0, max: last, value: last });
  const shown = element("output");
  const play = element("button", { type: "button", class: "vn-button" }, "Play");
  let timer = null;

  function show(step) {
    slider.value = step;
    shown.textContent = state.iterations[step];
    slider.setAttribute("aria-valuetext", shown.textContent);
    for (const part of parts) part.draw(step);
  }

  function pause() {
    clearInterval(timer);
    [timer, play.textContent] = [null, "Play"];
  }

  slider.addEventListener("input", () => {
    pause();
    show(Number(slider.value));
  });
  play.addEventListener("click", () => {
    if (timer) return pause();
    play.textContent = "Pause";
    show(Number(slider.value) % last || 0);
    timer = setInterval(() => (Number(slider.value) < last ? show(Number(slider.value) + 1) : pause()), STEP_MS);
  });
  const controls = element("div", { class: "vn-slider" }, play, element("label", { style: "display:contents" }, "Iteration", slider), shown);
  container.replaceChildren(
    ...(live ? [] : [controls]),
    element("div", { class: "vn-plots" }, ...parts.map((part) => element("div", {}, part.plot.node, part.legend))),
    ...(shape ? [element("p", { class: "vn-explain" }, shape.aboutUnits), shape.units] : []),
  );
  show(last);
}

// One response over two predictors, and the region that meets every limit.

import { element, formatNumber } from "./elements.js";
import { Plot, picture } from "./plot.js";

const SIDE = 40;
const BANDS = 8;

export class Contour {
  // `evaluate` takes changes to the present settings, and gives every response's results.
  constructor(knobs, responses, evaluate, isOpen) {
    Object.assign(this, { knobs, responses, evaluate });
    const menu = (names, chosen) =>
      Object.assign(element("select", {}, ...names.map((name) => element("option", {}, name))), { selectedIndex: chosen });
    const names = knobs.map((knob) => knob.name);
    this.menus = { Across: menu(names, 0), Up: menu(names, 1), Colour: menu(responses.map((one) => one.outputs[0]), 0) };
    const labels = Object.entries(this.menus).map(([name, one]) => element("label", {}, `${name} `, one));
    this.body = element("div");
    const summary = element("summary", {}, "Two predictors at once");
    this.node = element("details", { class: "vn-contour" }, summary, element("p", { class: "vn-menus" }, ...labels), this.body);
    this.node.open = isOpen;
    for (const name of ["toggle", "change"]) this.node.addEventListener(name, () => this.redraw());
  }

  // Once a slider rests, as this takes longer than the curves do.
  redraw() {
    clearTimeout(this.timer);
    if (this.node.open) this.timer = setTimeout(() => this.draw(), 80);
  }

  clear() {
    clearTimeout(this.timer);
    this.body.replaceChildren();
  }

  draw() {
    const [across, up] = [this.menus.Across, this.menus.Up].map((menu) => this.knobs[menu.selectedIndex]);
    if (across === up) return this.body.replaceChildren("Choose two different predictors.");
    const at = (knob, share) => knob.low + (knob.span * (share + 0.5)) / SIDE;
    const cells = Array.from({ length: SIDE * SIDE }, (_, n) =>
      this.evaluate(new Map([[across, at(across, n % SIDE)], [up, at(up, SIDE - 1 - Math.floor(n / SIDE))]])),
    );
    const isKnown = cells.map((cell) => !cell.some((one) => one.isNovel));
    const meets = cells.map((cell, n) => isKnown[n] && cell.every((one) => one.meets));
    const heights = cells.map((cell) => cell[this.menus.Colour.selectedIndex].outputs[0]);
    const known = heights.filter((height, n) => isKnown[n] && Number.isFinite(height));
    if (!known.length) return this.body.replaceChildren("With the other settings as they are, all of this is beyond the data.");
    const [low, high] = [Math.min(...known), Math.max(...known)];
    const band = (height) => Math.min(BANDS - 1, Math.floor((BANDS * (height - low)) / (high - low || 1)));
    const hasLimits = this.responses.some((one) => one.goal?.isLimit);
    const colours = heights.map((height, n) => [
      ...(hasLimits && meets[n] ? [0, 158, 115] : [47, 110, 197]),
      isKnown[n] ? 45 + 28 * band(height) : 0,
    ]);
    const axis = (knob) => ({ name: knob.name, ends: [knob.low, knob.low + knob.span] });
    const plot = new Plot(axis(across), axis(up), `${this.menus.Colour.value} over ${across.name} and ${up.name}`);
    const here = { cx: plot.x(across.value), cy: plot.y(up.value), r: 5, fill: "white", stroke: "black" };
    plot.marks.append(picture(colours, plot.box), ...(Number.isNaN(here.cx + here.cy) ? [] : [element("circle", here)]));
    plot.node.numbers = () => [
      ["value", cells.map((_, n) => at(across, n % SIDE))],
      ["second value", cells.map((_, n) => at(up, SIDE - 1 - Math.floor(n / SIDE)))],
      ["prediction", heights.map((height, n) => (isKnown[n] ? height : null))],
    ];
    const scale = `${BANDS} equal bands, from ${formatNumber(low, high - low)} (palest) to ${formatNumber(high, high - low)}.`;
    const limits = meets.includes(true) ? "Green meets every limit." : "Nothing here meets every limit.";
    const words = `${scale} ${hasLimits ? limits : ""} Blank is beyond the data, and the point is the present setting.`;
    this.body.replaceChildren(plot.node, element("p", { class: "vn-explain" }, words));
    this.body.dataset.meeting = meets.filter(Boolean).length / meets.length;
  }
}

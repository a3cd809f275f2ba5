// Built from validann_nb's templates/scripts by `npm run build`. Do not edit.

// ../chart-style.json
var chart_style_default = {
  background: null,
  font: '-apple-system, "Segoe UI", Roboto, "Liberation Sans", system-ui, sans-serif',
  aria: false,
  view: { stroke: null },
  axis: { labelColor: "currentColor", titleColor: "currentColor", labelFontSize: 11, titleFontSize: 12, titleFontWeight: 500, domainColor: "#8c8c8c", tickColor: "#8c8c8c" },
  axisQuantitative: { gridColor: "currentColor", gridOpacity: 0.09, labelOverlap: true, labelSeparation: 6, labelExpr: "abs(datum.value) >= 1e11 || inrange(abs(datum.value), [1e-300, 1e-5]) ? format(datum.value, '~e') : inrange(abs(datum.value), [1000, 9999]) ? format(datum.value, '~f') : datum.label" },
  axisTemporal: { gridColor: "currentColor", gridOpacity: 0.09 },
  axisDiscrete: { gridColor: "currentColor", gridOpacity: 0.09, labelPadding: 6, domain: false },
  legend: { labelColor: "currentColor", titleColor: "currentColor", labelFontSize: 11, titleFontSize: 12, titleFontWeight: 500, titleLimit: 0, symbolLimit: 0, symbolOpacity: 1 },
  header: { labelColor: "currentColor", labelFontSize: 12, labelFontWeight: 600 },
  text: { color: "currentColor" }
};

// charts.js
var FONT = chart_style_default.font;
var library = null;
function useLibrary(loaded) {
  library = loaded;
}
function rowsOf(columns) {
  const names = Object.keys(columns);
  return columns[names[0]].map(
    (_, row) => Object.fromEntries(names.map((name) => [name, columns[name][row]]))
  );
}
function tablesNamedIn(spec) {
  const own = spec.data?.name ? [spec.data.name] : [];
  const parts = [...spec.layer ?? [], ...spec.spec ? [spec.spec] : []];
  return [...own, ...parts.flatMap(tablesNamedIn)];
}
function fitted(spec, width, tables) {
  if (spec.facet) {
    const panels = new Set(tables[spec.data.name].panel).size;
    const columns = Math.min(panels, Math.max(1, Math.floor((width - 60) / 190)));
    const each = Math.min(320, (width - 70) / columns - 26);
    return { ...spec, columns, spec: { ...spec.spec, width: each } };
  }
  const aspect = spec.usermeta?.aspect;
  if (aspect) {
    const across = Math.min(width - 90, 460 / aspect);
    return { ...spec, width: across, height: across * aspect };
  }
  return { ...spec, width, autosize: { type: "fit-x", contains: "padding" } };
}
function withSafeKeys(spec) {
  const safe = (_, value) => typeof value === "string" && value in {} ? `${value}\u2060` : value;
  return JSON.parse(JSON.stringify(spec, safe));
}
function viewOf(spec, tables, width, options = {}) {
  const { vega, compile, expressionInterpreter } = library;
  const datasets = Object.fromEntries(
    tablesNamedIn(spec).map((name) => [name, rowsOf(tables[name])])
  );
  const sized = withSafeKeys({ ...fitted(spec, width, tables), datasets });
  const axisX = { tickCount: Math.ceil((sized.spec ?? sized).width / (spec.facet ? 45 : 75)) };
  const compiled = compile(sized, { config: { ...chart_style_default, axisX } }).spec;
  return new vega.View(vega.parse(compiled, null, { ast: true }), { expr: expressionInterpreter, ...options });
}
async function drawChart(container, spec, tables) {
  const options = { renderer: "svg", container, hover: true, tooltip: new library.Tooltip().call };
  const view = await viewOf(spec, tables, container.clientWidth, options).runAsync();
  container.removeAttribute("aria-roledescription");
  container.setAttribute("role", "img");
  return view;
}

// elements.js
var SVG_TAGS = /* @__PURE__ */ new Set(["svg", "path", "line", "rect", "circle", "text", "image"]);
function element(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
function formatNumber(value, span = Math.abs(value), digits = 3) {
  if (!Number.isFinite(value)) return "undefined";
  const extra = Math.max(0, Math.floor(Math.log10(Math.abs(value) / span)) || 0);
  const shown = Number(value.toPrecision(Math.min(15, digits + extra)));
  const size = Math.abs(shown);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) return shown.toExponential();
  return shown.toLocaleString("en-US", { maximumFractionDigits: 12, useGrouping: size >= 1e4 });
}

// network.js
var ACTIVATIONS = {
  tanh: Math.tanh,
  sigmoid: (sum) => 1 / (1 + Math.exp(-sum)),
  linear: (sum) => sum,
  exp: Math.exp,
  relu: (sum) => Math.max(sum, 0)
};
function inputsOf(predictors, values, fill) {
  const inputs = predictors.flatMap(({ levels, gapInput }, position) => {
    const value = values[position];
    if (levels.length) return levels.map((_, code) => Number(code === value));
    return gapInput ? [value, Number(Number.isNaN(value))] : [value];
  });
  return fill ? inputs.map((value, line) => Number.isNaN(value) ? fill[line] : value) : inputs;
}
function weightedSum(weights, values) {
  let sum = weights[0];
  for (let line = 1; line < weights.length; line++) sum += weights[line] * values[line - 1];
  return sum;
}
function softmax(sums) {
  const highest = Math.max(...sums);
  const powers = sums.map((sum) => Math.exp(sum - highest));
  const total = powers.reduce((a, b) => a + b);
  return powers.map((power) => power / total);
}
function warped(inputs, warp) {
  return inputs.map((value, line) => {
    const [centre, width] = warp?.[line] ?? [0, 0];
    return width ? Math.asinh((value - centre) / width) : value;
  });
}
function forward(network, member, inputs) {
  const hidden = network.hiddenLayers[member].map(
    (weights) => ACTIVATIONS[network.actHid](weightedSum(weights, inputs))
  );
  const feeding = hidden.concat(inputs);
  const sums = network.outputLayers[member].map((weights) => weightedSum(weights, feeding));
  const outputs = network.actOut === "softmax" ? softmax(sums) : sums.map(ACTIVATIONS[network.actOut]);
  const floor = network.floor ?? -Infinity;
  return { hidden, outputs: outputs.map((x) => Math.max(network.offset + network.scale * x, floor)) };
}
function predict({ network, predictors }, values) {
  const inputs = warped(inputsOf(predictors, values, network.fill), network.warp);
  const firsts = [];
  const totals = network.outputLayers[0].map(() => 0);
  network.shares.forEach((share, member) => {
    const own = forward(network, member, inputs).outputs;
    if (share) for (const [unit, output] of own.entries()) totals[unit] += share * output;
    firsts.push(own[0]);
  });
  const mean = firsts.reduce((a, b) => a + b) / firsts.length;
  const spread = Math.hypot(...firsts.map((output) => output - mean)) / Math.sqrt(firsts.length);
  return { outputs: totals, spread: spread || 0 };
}

// plot.js
var AREA = { left: 56, right: 392, top: 8, bottom: 262, width: 400, height: 300 };
function ticksOf([low, high]) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 3));
  const step = power * [5, 2, 1].find((times) => (high - low) / (times * power) >= 2.999);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}
var Plot = class {
  constructor(across, up, label) {
    const scale = ({ ends, stretch = Number }, from, to) => (value) => from + (stretch(value) - stretch(ends[0])) / (stretch(ends[1]) - stretch(ends[0])) * (to - from);
    this.x = scale(across, AREA.left, AREA.right);
    this.y = scale(up, AREA.bottom, AREA.top);
    this.box = { x: AREA.left, y: AREA.top, width: AREA.right - AREA.left, height: AREA.bottom - AREA.top };
    this.marks = element("svg", { ...this.box, viewBox: Object.values(this.box).join(" ") });
    const text = (words, x, y, more) => element("text", { x, y, "text-anchor": "middle", ...more }, words);
    const ticks = ({ ticks: ticks2, ends }) => (ticks2 ?? ticksOf(ends)).map((at) => [at, formatNumber(at, ends[1] - ends[0])]);
    this.node = element(
      "svg",
      { viewBox: `0 0 ${AREA.width} ${AREA.height}`, role: "img", "aria-label": label },
      this.marks,
      element("rect", { ...this.box, fill: "none", stroke: "#8c8c8c" }),
      ...ticks(across).map(([at, words]) => text(words, this.x(at), AREA.bottom + 14)),
      ...ticks(up).map(([at, words]) => text(words, AREA.left - 4, this.y(at) + 4, { "text-anchor": "end" })),
      text(across.name, (AREA.left + AREA.right) / 2, AREA.height - 6),
      text(up.name, -(AREA.top + AREA.bottom) / 2, 11, { transform: "rotate(-90)" })
    );
  }
  line(points, style) {
    const within = (y) => Math.min(Math.max(y, -1e4), 1e4) || 0;
    const d = `M${points.map(([x, y]) => `${this.x(x)},${within(this.y(y))}`).join("L")}`;
    return element("path", { d, fill: "none", "stroke-width": 2.5, ...style });
  }
};
function picture(colours, box) {
  const side = Math.sqrt(colours.length);
  const canvas = element("canvas", { width: side, height: side });
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(colours.flat()), side), 0, 0);
  return element("image", { ...box, href: canvas.toDataURL(), preserveAspectRatio: "none" });
}

// learning.js
var SIDE = 48;
var CURVE_STEPS = 160;
var MOST_UNITS = 12;
var STEP_MS = 140;
var ROWS = { training: "training", held: "held out" };
var rgb = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
var extent = (values) => [Math.min(...values), Math.max(...values)];
var widened = ([low, high]) => [low - 0.04 * (high - low), high + 0.04 * (high - low)];
var key = (colour, words) => element("span", { class: "vn-key" }, element("i", { style: `background:${colour}` }), words);
function shade(share, palette, most = 130) {
  return [...rgb(palette[Number(share > 0.5)]), most * Math.min(1, Math.abs(2 * share - 1))];
}
function gridOf(axes) {
  const along = ({ ends: [low, high] }, share) => low + share * (high - low);
  if (axes.length === 1) return Array.from({ length: CURVE_STEPS + 1 }, (_, n) => [along(axes[0], n / CURVE_STEPS)]);
  return Array.from({ length: SIDE * SIDE }, (_, n) => [
    along(axes[0], (n % SIDE + 0.5) / SIDE),
    along(axes[1], 1 - (Math.floor(n / SIDE) + 0.5) / SIDE)
  ]);
}
var Shape = class {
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
    return [...rgb(colour), 130 * (best * outputs.length - 1) / (outputs.length - 1)];
  }
  draw(step) {
    const values = this.at(step);
    this.plot.node.numbers = () => [
      ...this.axes.map((axis, n) => [axis.name, this.grid.map((point) => point[n])]),
      ...values[0].outputs.map((_, unit) => [`output ${unit + 1}`, values.map(({ outputs }) => outputs[unit])])
    ];
    if (this.isCurve) {
      const curves = values[0].outputs.map(
        (_, unit, all) => this.plot.line(this.grid.map(([x], n) => [x, values[n].outputs[unit]]), {
          stroke: this.palette[all.length > 1 ? unit % this.palette.length : 1]
        })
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
    const path = shares.map((share, n) => `${n * SIDE / CURVE_STEPS},${(0.95 - 0.9 * share) * SIDE}`);
    const mark = this.isCurve ? element("path", { d: `M${path.join("L")}`, fill: "none", stroke: this.palette[1], "stroke-width": 1.5 }) : picture(shares.map((share) => shade(share, this.palette, 230)), box);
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
};
var Errors = class {
  constructor({ iterations, errors, errorName }, palette) {
    Object.assign(this, { iterations, errors, errorName, colours: { training: "#8c8c8c", held: palette[3] } });
    const last = Math.max(iterations.at(-1), 1);
    const ticks = [0, 1, 3, 10, 30, 100, 300, 1e3].filter((at) => at <= last);
    const across = { name: "Iteration", ends: [0, last], ticks, stretch: Math.log1p };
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
};
function mountLearning(container, state, palette, live = false) {
  const last = state.iterations.length - 1;
  const shape = state.axes.length ? new Shape(state, palette) : null;
  const parts = [...shape ? [shape] : [], new Errors(state, palette)];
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
    timer = setInterval(() => Number(slider.value) < last ? show(Number(slider.value) + 1) : pause(), STEP_MS);
  });
  const controls = element("div", { class: "vn-slider" }, play, element("label", { style: "display:contents" }, "Iteration", slider), shown);
  container.replaceChildren(
    ...live ? [] : [controls],
    element("div", { class: "vn-plots" }, ...parts.map((part) => element("div", {}, part.plot.node, part.legend))),
    ...shape ? [element("p", { class: "vn-explain" }, shape.aboutUnits), shape.units] : []
  );
  show(last);
}

// contour.js
var SIDE2 = 40;
var BANDS = 8;
var Contour = class {
  // `evaluate` takes changes to the present settings, and gives every response's results.
  constructor(knobs, responses, evaluate2, isOpen) {
    Object.assign(this, { knobs, responses, evaluate: evaluate2 });
    const menu = (names2, chosen) => Object.assign(element("select", {}, ...names2.map((name) => element("option", {}, name))), { selectedIndex: chosen });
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
    const at = (knob, share) => knob.low + knob.span * (share + 0.5) / SIDE2;
    const cells = Array.from(
      { length: SIDE2 * SIDE2 },
      (_, n) => this.evaluate(/* @__PURE__ */ new Map([[across, at(across, n % SIDE2)], [up, at(up, SIDE2 - 1 - Math.floor(n / SIDE2))]]))
    );
    const isKnown = cells.map((cell) => !cell.some((one) => one.isNovel));
    const meets = cells.map((cell, n) => isKnown[n] && cell.every((one) => one.meets));
    const heights = cells.map((cell) => cell[this.menus.Colour.selectedIndex].outputs[0]);
    const known = heights.filter((height, n) => isKnown[n] && Number.isFinite(height));
    if (!known.length) return this.body.replaceChildren("With the other settings as they are, all of this is beyond the data.");
    const [low, high] = [Math.min(...known), Math.max(...known)];
    const band = (height) => Math.min(BANDS - 1, Math.floor(BANDS * (height - low) / (high - low || 1)));
    const hasLimits = this.responses.some((one) => one.goal?.isLimit);
    const colours = heights.map((height, n) => [
      ...hasLimits && meets[n] ? [0, 158, 115] : [47, 110, 197],
      isKnown[n] ? 45 + 28 * band(height) : 0
    ]);
    const axis = (knob) => ({ name: knob.name, ends: [knob.low, knob.low + knob.span] });
    const plot = new Plot(axis(across), axis(up), `${this.menus.Colour.value} over ${across.name} and ${up.name}`);
    const here = { cx: plot.x(across.value), cy: plot.y(up.value), r: 5, fill: "white", stroke: "black" };
    plot.marks.append(picture(colours, plot.box), ...Number.isNaN(here.cx + here.cy) ? [] : [element("circle", here)]);
    plot.node.numbers = () => [
      ["value", cells.map((_, n) => at(across, n % SIDE2))],
      ["second value", cells.map((_, n) => at(up, SIDE2 - 1 - Math.floor(n / SIDE2)))],
      ["prediction", heights.map((height, n) => isKnown[n] ? height : null)]
    ];
    const scale = `${BANDS} equal bands, from ${formatNumber(low, high - low)} (palest) to ${formatNumber(high, high - low)}.`;
    const limits = meets.includes(true) ? "Green meets every limit." : "Nothing here meets every limit.";
    const words = `${scale} ${hasLimits ? limits : ""} Blank is beyond the data, and the point is the present setting.`;
    this.body.replaceChildren(plot.node, element("p", { class: "vn-explain" }, words));
    this.body.dataset.meeting = meets.filter(Boolean).length / meets.length;
  }
};

// knob.js
var PLOT = { left: 42, right: 194, top: 8, bottom: 104, width: 200, height: 120 };
var CURVE_STEPS2 = 42;
var BEYOND_DATA = 0.2;
var DIGIT_WIDTH = 6;
var Knob = class {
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
      const least = this.low >= 0 ? 0 : -Infinity;
      const min = Math.max(this.low - BEYOND_DATA * this.span, least);
      const max = this.high + BEYOND_DATA * this.span;
      this.ends = [min, max];
      this.grid = Array.from({ length: CURVE_STEPS2 + 1 }, (_, n) => min + (max - min) * n / CURVE_STEPS2);
      this.inputs = [
        element("input", { type: "number", step: "any", placeholder: this.gapInput ? "missing" : "" }),
        element("input", { type: "range", min, max, step: "any", "aria-label": this.name })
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
    const x = (value) => left + (Math.min(Math.max(value, min), max) - min) / (max - min) * (PLOT.right - left);
    const y = (value) => PLOT.bottom - (value - floor) / (ceiling - floor) * (PLOT.bottom - PLOT.top);
    const opening = `0 ${PLOT.top - 2} ${PLOT.width} ${PLOT.bottom - PLOT.top + 4}`;
    const clipped = element("svg", { y: PLOT.top - 2, height: PLOT.bottom - PLOT.top + 4, viewBox: opening });
    const box = (from, to, opacity) => element("rect", { x: x(from), width: x(to) - x(from), y: PLOT.top, height: PLOT.bottom - PLOT.top, fill: "#8c8c8c", opacity, "shape-rendering": "crispEdges" });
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
      for (const end of /* @__PURE__ */ new Set([this.low, this.high])) {
        const text = formatNumber(end, this.span);
        const across = Math.min(x(end), PLOT.width - DIGIT_WIDTH * text.length / 2);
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
      ...(curve[0].interval ? ["lower", "upper"] : []).map((name, end) => [name, curve.map((step) => step.interval[end])])
    ];
  }
};

// uncertainty.js
function noveltyOf({ territory, predictors }, values) {
  const ranges = predictors.map(({ levels, low, high }, position) => {
    const value = values[position];
    const isNumber = !levels.length && high > low && !Number.isNaN(value);
    return isNumber ? 2 * Math.max(value - low, high - value) / (high - low) - 1 : 0;
  });
  if (!territory) return Math.max(...ranges);
  const inputs = inputsOf(predictors, values, null);
  const shifted = territory.inputs.map((line, n) => inputs[line] - territory.origin[n] || 0);
  const point = territory.whitening.map((axis) => axis.reduce((sum, x, n) => sum + x * shifted[n], 0));
  const distances = territory.centres.map((centre) => Math.hypot(...centre.map((x, n) => x - point[n])));
  return Math.max(...ranges, Math.min(...distances));
}
function interpolate(x, knots, line) {
  const next = knots.findIndex((knot) => knot > x);
  if (next <= 0) return line.at(next);
  const share = (x - knots[next - 1]) / (knots[next] - knots[next - 1]);
  return line[next - 1] + share * (line[next] - line[next - 1]);
}
function intervalOf(widths, prediction, spread, novelty) {
  const at = (line) => interpolate(prediction, widths.knots, line);
  const size = at(widths.sizes);
  const ratio = (spread + widths.slight * size) / (at(widths.spreads) + widths.slight * size);
  const unit = size * Math.sqrt(1 - widths.heed + widths.heed * ratio ** 2) * Math.max(novelty, 1);
  const floor = widths.floor ?? -Infinity;
  return [widths.lower, widths.upper].map((side) => Math.max(Math.max(prediction, floor) + at(side) * unit, floor));
}

// profiler.js
var KNOBS_IN_VIEW = 12;
function evaluate(state, settings) {
  const values = state.predictors.map(
    ({ name, levels }) => levels.length ? levels.indexOf(settings.get(name)) : settings.get(name)
  );
  const { outputs, spread } = predict(state, values);
  const novelty = noveltyOf(state, values);
  const interval = state.widths && intervalOf(state.widths, outputs[0], spread, novelty);
  const [low, high] = state.goal?.isLimit ? state.goal.ends : [];
  const meets = outputs[0] >= (low ?? -Infinity) && outputs[0] <= (high ?? Infinity);
  return { outputs, interval, novelty, meets, isNovel: novelty > 1 + 1e-9 };
}
function keepSum(values, changed, parts, total) {
  const sum = (some) => some.reduce((all, knob) => all + values.get(knob) + 1e-12 * total, 0);
  const [moved, others] = [true, false].map((is) => parts.filter((knob) => changed.has(knob) === is));
  const [taken, rest] = [sum(moved), sum(others)];
  for (const knob of others) values.set(knob, (values.get(knob) + 1e-12 * total) / rest * Math.max(total - taken, 0));
  if (taken > total || !others.length) for (const knob of moved) values.set(knob, values.get(knob) * total / taken);
}
function flagOf(knobs, isNovel) {
  const outside = knobs.filter((knob) => knob.outside).map((knob) => knob.name);
  if (outside.length) return `Outside the data's range, so this is a guess: ${outside.join(", ")}`;
  return isNovel ? "No rows of the data are like this combination of values, so this is a guess." : "";
}
function readoutOf(state, { outputs: now, interval: ends }, span, palette) {
  if (now.length > 1) {
    const best = now.indexOf(Math.max(...now));
    const keys = state.outputs.map((name, unit) => {
      const swatch = element("i", { style: `background:${palette[unit % palette.length]}` });
      return element("span", { class: "vn-key" }, swatch, `${name} ${now[unit].toFixed(3)}`);
    });
    return ["Most likely: ", element("strong", {}, state.outputs[best]), element("br"), ...keys];
  }
  const show = (value) => state.isProbability ? value.toFixed(3) : formatNumber(value, span, 4);
  const interval = ends ? ` (90% interval ${show(ends[0])} to ${show(ends[1])})` : "";
  const what = state.isProbability ? state.outputs[0] : `Predicted ${state.outputs[0]}`;
  const readout = [`${what}: `, element("strong", {}, show(now[0])), interval];
  if (!state.classes) return readout;
  const named = element("b", {}, state.classes[Number(now[0] >= state.threshold)]);
  return [...readout, `. At the threshold of ${show(state.threshold)}, it predicts `, named, "."];
}
function goalOf({ goal }, { meets }) {
  if (!goal) return [];
  const words = `. Goal: ${goal.words}`;
  return goal.isLimit && !meets ? [words, element("span", { class: "vn-missed" }, ", which it misses")] : [words];
}
function mountProfiler(container, { responses, best }, palette) {
  const byName = /* @__PURE__ */ new Map();
  const titles = responses.map((state) => state.name);
  for (const predictor of responses.flatMap((state) => state.ranking.map((n) => state.predictors[n]))) {
    if (!byName.has(predictor.name)) byName.set(predictor.name, new Knob(predictor, titles, moved));
  }
  const knobs = [...byName.values()];
  const mixed = responses.find((state) => state.mixture);
  const parts = mixed?.mixture.parts.map((n) => byName.get(mixed.predictors[n].name)) ?? [];
  const prediction = element("p", { class: "vn-prediction", role: "status" });
  const flag = element("p", { class: "vn-flag", role: "status" });
  const rest = knobs.slice(KNOBS_IN_VIEW).map((knob) => knob.node);
  const more = element("details", {}, element("summary", {}, `${rest.length} less important predictors`));
  more.append(element("div", { class: "vn-knobs" }, ...rest));
  const numbers = knobs.filter((knob) => !knob.choices.length);
  const hasContour = numbers.length > 1 && responses.every((state) => state.outputs.length === 1);
  const contour = hasContour ? new Contour(numbers, responses, resultsWith, Boolean(best)) : null;
  let ranges = [];
  function valuesWith(changes) {
    const values = new Map([...knobs.map((knob) => [knob, knob.value]), ...changes]);
    if (mixed) keepSum(values, changes, parts, mixed.mixture.total);
    return values;
  }
  function resultsWith(changes) {
    const settings = [...valuesWith(changes)].map(([{ name, levels }, x]) => [name, levels.length ? levels[x] : x]);
    const byPredictor = new Map(settings);
    return responses.map((state) => evaluate(state, byPredictor));
  }
  function moved(knob) {
    const isPart = parts.includes(knob) && !Number.isNaN(knob.value);
    if (isPart || !knob) {
      const values = valuesWith(new Map(isPart ? [[knob, Math.max(knob.value, 0)]] : []));
      const tidy = (part) => Number(values.get(part).toPrecision(6));
      for (const part of parts) if (tidy(part) !== part.value) part.set(tidy(part));
    }
    update();
  }
  function update() {
    const empty = knobs.filter((knob) => Number.isNaN(knob.value) && !knob.gapInput);
    if (empty.length) {
      prediction.replaceChildren(`No prediction without a value for ${empty.map((knob) => knob.name).join(", ")}.`);
      prediction.dataset.outputs = "[]";
      flag.textContent = "";
      for (const plot of knobs.flatMap((knob) => knob.plots)) plot.replaceChildren();
      contour?.clear();
      return;
    }
    const now = resultsWith(/* @__PURE__ */ new Map());
    const inView = more.open ? knobs : knobs.slice(0, KNOBS_IN_VIEW);
    const curves = inView.map((knob) => knob.grid.map((value) => resultsWith(/* @__PURE__ */ new Map([[knob, value]]))));
    const lines = responses.map((state, n) => {
      const own = curves.map((curve) => curve.map((step) => step[n]));
      const steps = [now[n], ...own.flat().filter((step) => !step.isNovel)];
      const levels = steps.flatMap((step) => [...step.outputs, ...step.interval ?? []]);
      const shown = [...levels, ...ranges[n] ?? [], ...state.isProbability ? [0, 1] : []].filter(Number.isFinite);
      ranges[n] = [Math.min(...shown), Math.max(...shown)];
      const scale = ranges[n][1] > ranges[n][0] ? ranges[n] : [ranges[n][0] - 1, ranges[n][0] + 1];
      for (const [k, knob] of inView.entries()) knob.draw(n, own[k], scale, palette, state.goal);
      return [...n ? [element("br")] : [], ...readoutOf(state, now[n], scale[1] - scale[0], palette), ...goalOf(state, now[n])];
    });
    prediction.replaceChildren(...lines.flat());
    prediction.dataset.outputs = JSON.stringify(now.flatMap((one) => one.outputs));
    prediction.dataset.uncertainty = JSON.stringify([now[0].novelty, ...now[0].interval ?? []]);
    flag.textContent = flagOf(knobs, now.some((one) => one.isNovel));
    contour?.redraw();
  }
  function reset() {
    for (const knob of knobs) knob.set(knob.start);
    ranges = [];
    moved(null);
  }
  function goToBest() {
    for (const [name, value] of best) {
      const knob = byName.get(name);
      knob?.set(knob.levels.length ? Math.max(0, knob.levels.indexOf(String(value))) : value);
    }
    update();
  }
  const button = (label, onclick) => Object.assign(element("button", { type: "button", class: "vn-button" }, label), { onclick });
  const buttons = [...best ? [button("Go to the best settings", goToBest)] : [], button("Reset to typical values", reset)];
  more.addEventListener("toggle", update);
  container.replaceChildren(
    element("div", { class: "vn-readout" }, prediction, flag),
    element("div", { class: "vn-knobs" }, ...knobs.slice(0, KNOBS_IN_VIEW).map((knob) => knob.node)),
    ...rest.length ? [more] : [],
    element("p", { class: "vn-menus" }, ...buttons),
    ...contour ? [contour.node] : []
  );
  reset();
}

// saving.js
var [WIDTH, WIDE, SHARPNESS, DRAWN_IN] = [480, 860, 300 / 96, "#1b1f24"];
var FORMULA = /^([\t\r]|\s*[=+\-@＝＋－＠])/;
var NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?%?$/i;
function download(name, content) {
  const url = URL.createObjectURL(new Blob([content]));
  const link = document.body.appendChild(element("a", { href: url, download: name, hidden: "" }));
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(url), 6e4);
}
var inked = (svg) => svg.replace("<svg ", `<svg color="${DRAWN_IN}" `).replaceAll('="currentColor"', `="${DRAWN_IN}"`);
async function svgOfChart(spec, tables, width) {
  const view = viewOf(spec, tables, width);
  const svg = await view.toSVG();
  view.finalize();
  return inked(svg);
}
function svgOfPlots(plots, titled) {
  const above = titled ? 22 : 0;
  let [x, y, right, bottom] = [0, 0, 0, 0];
  const parts = plots.flatMap((plot) => {
    const [{ width, height }, copy] = [plot.viewBox.baseVal, plot.cloneNode(true)];
    if (x + width > WIDE) [x, y] = [0, bottom];
    for (const [name, value] of Object.entries({ x, y: y + above, width, height })) copy.setAttribute(name, value);
    const title = element("text", { x: x + 4, y: y + 16, "font-weight": 600 }, plot.getAttribute("aria-label"));
    [x, right, bottom] = [x + width, Math.max(right, x + width), Math.max(bottom, y + above + height)];
    return titled ? [title, copy] : [copy];
  });
  const whole = element("svg", { width: right, height: bottom, "font-size": 10, "font-family": FONT }, ...parts);
  return inked(new XMLSerializer().serializeToString(whole));
}
async function imageOf(svg) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  return image;
}
function whitePaper(width, height, sharpness) {
  const pen = element("canvas", { width: sharpness * width, height: sharpness * height }).getContext("2d");
  pen.scale(sharpness, sharpness);
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  pen.fillStyle = DRAWN_IN;
  return pen;
}
async function pngOf(svg) {
  const image = await imageOf(svg);
  const pen = whitePaper(image.width, image.height, SHARPNESS);
  pen.drawImage(image, 0, 0);
  return new Promise((done) => pen.canvas.toBlob(done));
}
function cellOf(value) {
  if (typeof value !== "string") return Number.isNaN(value) ? "" : value ?? "";
  const safe = FORMULA.test(value) && !NUMBER.test(value) && value !== "-" ? `'${value}` : value;
  return `"${safe.replaceAll("\n", " ").replaceAll('"', '""')}"`;
}
function csvOf(tables) {
  const headings = /* @__PURE__ */ new Map();
  for (const [key2, heading] of tables.flat()) if (!headings.has(key2)) headings.set(key2, heading);
  const rows = tables.flatMap((columns) => {
    const lines = [...headings.keys()].map((key2) => columns.find((column) => column[0] === key2)?.[2] ?? []);
    return columns[0][2].map((_, row) => lines.map((line) => line[row]));
  });
  return `\uFEFF${[[...headings.values()], ...rows].map((row) => `${row.map(cellOf).join(",")}
`).join("")}`;
}
function numbersOfChart(key2, { numbers, tables }) {
  return numbers[key2].map(
    ([name, columns]) => columns.map(([field, heading, isTime]) => {
      const values = tables[name][field];
      if (!isTime) return [field, heading, values];
      const end = values.some((time) => time % 864e5) ? 19 : 10;
      return [field, heading, values.map((time) => new Date(time).toISOString().slice(0, end).replace("T", " "))];
    })
  );
}
function offer(container, svg, numbers) {
  const name = container.dataset.key.replace(/^vn-/, "");
  const title = container.closest(".vn-block").querySelector("h3, summary")?.textContent ?? name;
  const makers = { svg, png: async () => pngOf(await svg()), csv: () => csvOf(numbers()) };
  const buttons = Object.entries(makers).map(([ending, make]) => {
    const kind = ending.toUpperCase();
    const button = element("button", { type: "button", "aria-label": `Save as ${kind}: ${title}` }, kind);
    button.addEventListener("click", async () => download(`${name}.${ending}`, await make()));
    return button;
  });
  container.after(element("p", { class: "vn-save" }, "Save", ...buttons));
}
function offerToSave(root, scene, viewIn) {
  for (const container of root.querySelectorAll(".vn-chart")) {
    const { key: key2 } = container.dataset;
    const svg = () => {
      const spec = structuredClone(scene.specs[key2]);
      if (spec.params?.some((param) => param.name === "zoom")) {
        const domain = viewIn(container).scale("x").domain().map(Number);
        for (const { encoding } of spec.layer) encoding.x.scale = { ...encoding.x.scale, domain };
      }
      return svgOfChart(spec, scene.tables, container.closest(".vn-half") ? WIDTH : WIDE);
    };
    offer(container, svg, () => numbersOfChart(key2, scene));
  }
  for (const container of root.querySelectorAll(".vn-live")) {
    if (!container.querySelector("svg[role=img]")) continue;
    const all = () => [...container.querySelectorAll("svg[role=img]")];
    const numbers = () => all().filter((plot) => plot.numbers).map((plot) => {
      const columns = plot.numbers().map(([heading, values]) => [heading, heading, values]);
      return [[null, "chart", columns[0][2].map(() => plot.getAttribute("aria-label"))], ...columns];
    });
    offer(container, () => svgOfPlots(all(), true), numbers);
  }
}

// selection.js
var FINGER_RADIUS = 24;
function nearestTo({ clientX, clientY }, container) {
  let [least, nearest] = [FINGER_RADIUS, []];
  for (const mark of container.querySelectorAll(".mark-symbol.role-mark path")) {
    const { x, y, width, height } = mark.getBoundingClientRect();
    const distance = Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    if (distance < least) [least, nearest] = [distance, [mark.__data__.datum.point]];
  }
  return nearest;
}
var LinkedRows = class {
  constructor(columns) {
    this.columns = columns;
    this.views = /* @__PURE__ */ new Set();
    this.picked = [];
    this.onChange = () => {
    };
  }
  connect(view) {
    this.views.add(view);
    view.addSignalListener("brush", (_, box) => {
      if (!this.clearing) queueMicrotask(() => this.pick(this.within(box), view));
    });
    view.addEventListener("click", (_, item) => {
      const isPoint = item?.datum?.point !== void 0;
      if (isPoint && !this.within(view.signal("brush")).length) this.pick([item.datum.point], view);
    });
    view.container().onpointerup = (event) => {
      if (event.pointerType === "touch") this.pick(nearestTo(event, view.container()), view);
    };
    if (this.picked.length) this.mark(view);
  }
  within(box) {
    const limits = Object.entries(box ?? {}).filter(([field]) => field in this.columns);
    if (!limits.length) return [];
    return this.columns.point.filter(
      (point) => limits.every(([field, ends]) => {
        const value = this.columns[field][point];
        return value >= Math.min(...ends) && value <= Math.max(...ends);
      })
    );
  }
  mark(view) {
    const flags = Object.fromEntries(this.picked.map((point) => [point, true]));
    return view.signal("picked", flags).runAsync();
  }
  async pick(points, source) {
    this.picked = points;
    this.onChange(points.map((point) => this.columns.row[point]));
    for (const view of this.views) {
      if (view !== source && Object.keys(view.signal("brush") ?? {}).length) {
        this.clearing = true;
        await view.signal("brush_x", [0, 0]).signal("brush_y", [0, 0]).runAsync();
        this.clearing = false;
      }
      await this.mark(view);
    }
  }
};
function showSelection(container, names) {
  const most = 40;
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  const rows = names.length === 1 ? "1 row" : `${names.length} rows`;
  const text = names.length ? `${rows} selected: ${names.slice(0, most).join(", ")}${more}` : "";
  container.replaceChildren(element("p", { class: "vn-flag", role: "status" }, text));
}

// threshold.js
function mountThreshold(container, { classes, start, counts, statistics, shares, costs }) {
  const slider = element("input", { type: "range", min: 0, max: 100, value: start });
  const shown = element("output");
  const tables = element("div", { class: "vn-pair" });
  const heading = (text, scope) => element("th", { scope, class: scope === "col" ? "vn-number" : "" }, text);
  const line = (name, ...cells) => element("tr", {}, heading(name, "row"), ...cells.map((cell) => element("td", { class: "vn-number" }, cell)));
  const boxes = [0, 1].map((n) => element("input", { type: "number", min: 0, step: "any", value: costs?.[n] ?? "" }));
  const priced = element("p", { role: "status" });
  const breakEven = element("button", { type: "button", class: "vn-button" }, "Go to the break-even threshold");
  const prices = () => boxes.map((box) => Number(box.value));
  function showCost([, missed, falseAlarms, hits]) {
    const [ofFalseAlarm, ofMiss] = prices();
    breakEven.hidden = !(ofFalseAlarm > 0 && ofMiss > 0);
    const [own, nothing] = [ofFalseAlarm * falseAlarms + ofMiss * missed, ofMiss * (missed + hits)].map((x) => formatNumber(x));
    priced.textContent = breakEven.hidden ? "" : `Expected cost per row: ${own}. Doing nothing costs ${nothing}.`;
  }
  function update() {
    const stop = Number(slider.value);
    const [a, b, c, d] = counts[stop];
    showCost(shares[stop]);
    shown.textContent = (stop / 100).toFixed(2);
    slider.setAttribute("aria-valuetext", shown.textContent);
    const header = ["", ...classes.map((name) => `Observed ${name}`)].map((text) => heading(text, "col"));
    const matrix = [line(`Predicted ${classes[0]}`, a, b), line(`Predicted ${classes[1]}`, c, d)];
    tables.replaceChildren(
      element("table", {}, element("thead", {}, element("tr", {}, ...header)), element("tbody", {}, ...matrix)),
      element("table", {}, element("tbody", {}, ...statistics.map(([name, values]) => line(name, values[stop]))))
    );
  }
  for (const input of [slider, ...boxes]) input.addEventListener("input", update);
  breakEven.addEventListener("click", () => {
    slider.value = Math.round(100 * prices()[0] / (prices()[0] + prices()[1]));
    update();
  });
  const labels = ["Cost of a false alarm", "and of a miss"].map((name, n) => element("label", {}, `${name} `, boxes[n]));
  container.replaceChildren(element("label", { class: "vn-slider" }, "Threshold", slider, shown), tables, element("p", { class: "vn-costs" }, ...labels, breakEven), priced);
  update();
}

// page.js
function mountPage(root, scene) {
  const views = /* @__PURE__ */ new Map();
  const widths = /* @__PURE__ */ new Map();
  const links = /* @__PURE__ */ new Map();
  let queue = Promise.resolve();
  let mounted = true;
  function linkFor(spec) {
    if (!spec.params?.some((param) => param.name === "picked")) return null;
    const table = tablesNamedIn(spec).find((name) => scene.tables[name].point);
    if (!links.has(table)) {
      links.set(table, new LinkedRows(scene.tables[table]));
      links.get(table).onChange = (names) => {
        for (const list of root.querySelectorAll(".vn-selected")) showSelection(list, names);
      };
    }
    return links.get(table);
  }
  async function redraw(container) {
    const width = container.clientWidth;
    if (!mounted || !width || Math.abs(width - (widths.get(container) ?? 0)) < 24) return;
    widths.set(container, width);
    const spec = scene.specs[container.dataset.key];
    const [link, old, label] = [linkFor(spec), views.get(container), container.getAttribute("aria-label")];
    link?.views.delete(old);
    old?.finalize();
    try {
      const view = await drawChart(container, spec, scene.tables);
      views.set(container, view);
      link?.connect(view);
    } catch (error) {
      container.textContent = `This chart could not be drawn: ${error.message}`;
      console.error(error);
    }
    container.setAttribute("aria-label", label);
    container.dataset.drawn = "true";
    await new Promise((resume) => setTimeout(resume));
  }
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) queue = queue.then(() => redraw(target));
  });
  for (const container of root.querySelectorAll(".vn-chart")) observer.observe(container);
  for (const container of root.querySelectorAll(".vn-live")) {
    const { kind, state } = scene.controls[container.dataset.key];
    if (kind === "profiler") mountProfiler(container, state, scene.palette);
    if (kind === "learning") mountLearning(container, state, scene.palette);
    if (kind === "threshold") mountThreshold(container, state);
    if (kind === "selection") {
      container.classList.add("vn-selected");
      showSelection(container, []);
    }
  }
  offerToSave(root, scene, (container) => views.get(container));
  return () => {
    mounted = false;
    observer.disconnect();
    for (const view of views.values()) view.finalize();
  };
}

// stand-in.js
var [HALF, GAP, TITLE, SHARPNESS2] = [450, 20, 28, 1.5];
async function drawingOf(chart, { specs, tables }) {
  const block = chart.closest(".vn-block");
  if (chart.matches("svg")) {
    return { svg: svgOfPlots([chart], false), width: chart.viewBox.baseVal.width, title: chart.getAttribute("aria-label") };
  }
  const width = block.matches(".vn-half") ? HALF : 2 * HALF + GAP;
  const svg = await svgOfChart(specs[chart.dataset.key], tables, width);
  return { svg, width, title: block.querySelector("h3, summary")?.textContent ?? "" };
}
async function pictureOf(charts, scene) {
  const placed = [];
  let [left, top, bottom] = [0, 0, 0];
  for (const chart of charts) {
    const { svg, width: width2, title } = await drawingOf(chart, scene);
    const image = await imageOf(svg);
    if (left + width2 > 2 * HALF + GAP) [left, top] = [0, bottom];
    placed.push({ image, left, top, width: width2, title });
    [left, bottom] = [left + width2 + GAP, Math.max(bottom, top + TITLE + image.height + GAP)];
    await new Promise((resume) => setTimeout(resume));
  }
  const [width, height] = [Math.max(...placed.map((one) => one.left + one.width)), bottom];
  const pen = whitePaper(width, height, SHARPNESS2);
  pen.font = `600 14px ${FONT}`;
  for (const { image, left: left2, top: top2, width: width2, title } of placed) {
    const shrink = Math.min(1, width2 / image.width);
    pen.fillText(title, left2 + 4, top2 + 18, width2);
    pen.drawImage(image, left2, top2 + TITLE, shrink * image.width, shrink * image.height);
  }
  return { png: pen.canvas.toDataURL().split(",")[1], width, height };
}
var StandIn = class {
  constructor(model, state) {
    this.mark = model.get("stand_in");
    this.state = state;
    this.cells = model.widget_manager.context?.model?.cells;
    this.style = element("style");
    this.hide();
  }
  *outputs(part) {
    for (const { outputs } of this.cells ?? []) {
      for (let n = 0; n < (outputs?.length ?? 0); n++) {
        if (outputs.get(n).metadata[this.mark] === part) yield [outputs, n];
      }
    }
  }
  write(part, data, metadata = {}) {
    for (const [outputs, n] of this.outputs(part)) {
      if (JSON.stringify(outputs.get(n).data) === JSON.stringify(data)) continue;
      outputs.set(n, { output_type: "display_data", data, metadata: { ...metadata, [this.mark]: part } });
    }
  }
  // While the widget is alive they are hidden. A picture is known by a stretch of its bytes.
  hide(png) {
    const saved = [...this.outputs("picture")].map(([outputs, n]) => outputs.get(n).data["image/png"]);
    const stretches = [png, ...saved].filter(Boolean).map((bytes) => bytes.trim().slice(-80, -20));
    const selectors = [`.${this.mark}`, ...stretches.map((bytes) => `img[src*="${CSS.escape(bytes)}"]`)];
    this.style.textContent = `${selectors.join(",")} { display: none !important; }`;
  }
  // The text at once, so that a saved notebook never holds an earlier result.
  showText({ standIn }) {
    const [[outputs, n] = []] = this.outputs("text");
    if (outputs && outputs.get(n).data["text/html"] !== standIn["text/html"]) {
      this.write("picture", { "text/plain": "" });
      this.write("text", standIn);
    }
  }
  async showCharts(page, charts) {
    const turn = /* @__PURE__ */ Symbol();
    this.turn = turn;
    await new Promise((resume) => setTimeout(resume, 400));
    if (this.turn !== turn || !charts.length) return;
    const { png, width, height } = await pictureOf(charts, page.scene);
    if (this.turn !== turn) return;
    this.hide(png);
    if (this.cells) this.write("picture", { "image/png": png }, { "image/png": { width, height } });
    else this.state.send({ picture: png, page: page.id });
  }
};

// state.js
function stateOf(model, name = "state") {
  return model.widget_manager.get_model(model.get(name).replace("IPY_MODEL_", ""));
}
function listen(state, listeners) {
  for (const [name, listener] of Object.entries(listeners)) state.on(name, listener);
  return () => {
    for (const [name, listener] of Object.entries(listeners)) state.off(name, listener);
  };
}

// panel.js
function loadLibrary(model) {
  globalThis.validannLibrary ??= stateOf(model, "library").then((state) => {
    const source = [state.get("source"), "\nexport default chartLibrary;"];
    return import(URL.createObjectURL(new Blob(source, { type: "text/javascript" })));
  }).catch((error) => {
    globalThis.validannLibrary = null;
    throw error;
  });
  return globalThis.validannLibrary.then((module) => useLibrary(module.default));
}
function initialize({ model }) {
  const onMessage = (message, buffers) => message.download && download(message.download, buffers[0]);
  const listening = stateOf(model).then((state) => listen(state, { "msg:custom": onMessage }));
  return () => listening.then((stop) => stop());
}
function keepKeys(event) {
  const isForNotebook = event.ctrlKey || event.metaKey || event.key === "Escape" || event.shiftKey && event.key === "Enter";
  if (!isForNotebook) event.stopPropagation();
}
async function render({ model, el }) {
  const [state] = await Promise.all([stateOf(model), loadLibrary(model)]);
  const standIn = new StandIn(model, state);
  const learning = element("div", { class: "vn-training" });
  const stale = element("p", { class: "vn-stale", role: "status" }, "The settings or the data have changed since this result. Press Fit for a new one.");
  const body = element("div", { class: "vn-body" });
  el.replaceChildren(element("div", { class: "vn-panel tex2jax_ignore mathjax_ignore" }, standIn.style, learning, stale, body));
  const stopWaitingCell = ({ target }) => target.closest(".vn-stop") && state.get("cell_waits") && model.widget_manager.kernel?.interrupt();
  const attached = new ResizeObserver(() => {
    el.closest(".vn-lab")?.addEventListener("keydown", keepKeys);
    el.closest(".vn-lab")?.addEventListener("click", stopWaitingCell);
  });
  attached.observe(el);
  let unmount = () => {
  };
  let tab = null;
  let firstTab = null;
  function keepCharts() {
    const charts = [...body.querySelectorAll("section:is(:first-of-type, :not([hidden])) :is(.vn-chart, .vn-live svg[role=img])")];
    const shown = charts.filter((chart) => !chart.closest("details:not([open])"));
    standIn.showCharts(state.get("page"), shown).catch(console.error);
  }
  function openTab(name) {
    const tabs = [...body.querySelectorAll("[role=tab]")];
    tab = tabs.some((button) => button.dataset.tab === name) ? name : tabs[0].dataset.tab;
    for (const button of tabs) {
      button.setAttribute("aria-selected", button.dataset.tab === tab);
      button.tabIndex = button.dataset.tab === tab ? 0 : -1;
    }
    for (const section of body.querySelectorAll("section")) section.hidden = section.dataset.tab !== tab;
    keepCharts();
  }
  function reveal(block) {
    if (!block) return;
    openTab(block.closest("section").dataset.tab);
    body.querySelector(".vn-target")?.classList.remove("vn-target");
    block.classList.add("vn-target");
    block.open = true;
    setTimeout(() => block.scrollIntoView({ block: "nearest" }), 300);
  }
  function offerFixes({ fixes, id }) {
    body.querySelectorAll(".vn-finding").forEach((finding, number) => {
      if (!fixes[number]) return;
      const button = finding.appendChild(element("button", { type: "button", class: "vn-fix" }, fixes[number]));
      button.addEventListener("click", () => state.send({ fix: number, page: id }));
    });
  }
  function showPage() {
    const page = state.get("page");
    unmount();
    if (!page.html) return;
    body.innerHTML = page.html;
    standIn.showText(page);
    offerFixes(page);
    unmount = mountPage(body, page.scene);
    const first = body.querySelector("[role=tab]").dataset.tab;
    openTab(first === firstTab ? tab : first);
    firstTab = first;
  }
  let frame = null;
  function showLearning() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      const now = state.get("learning");
      learning.hidden = !now.state;
      if (now.state) mountLearning(learning, now.state, now.palette, true);
    });
  }
  function showStale() {
    stale.hidden = !state.get("stale");
    body.classList.toggle("vn-faded", state.get("stale"));
  }
  body.addEventListener("toggle", keepCharts, true);
  body.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (event.target.matches("[role=tab]")) openTab(event.target.dataset.tab);
    if (!link) return;
    event.preventDefault();
    reveal(body.querySelector(`[id="${link.getAttribute("href").slice(1)}"]`));
  });
  body.addEventListener("keydown", (event) => {
    if (!event.target.matches("[role=tab]")) return;
    const next = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[event.key];
    event.target[next]?.click();
    event.target[next]?.focus();
  });
  const stopListening = listen(state, {
    "change:page": showPage,
    "change:learning": showLearning,
    "change:stale": showStale,
    "msg:custom": (message) => message.reveal && reveal([...body.querySelectorAll(`[id$="-${message.reveal}"]`)].at(-1))
  });
  showPage();
  showLearning();
  showStale();
  return () => {
    stopListening();
    attached.disconnect();
    unmount();
  };
}
var panel_default = { initialize, render };
export {
  panel_default as default
};

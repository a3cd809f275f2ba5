// Built from validann_nb's templates/scripts by `npm run build`. Do not edit.

// charts.js
var INK = "currentColor";
var FONT = '-apple-system, "Segoe UI", Roboto, "Liberation Sans", system-ui, sans-serif';
var LABELS = { labelColor: INK, titleColor: INK, labelFontSize: 11, titleFontSize: 12 };
var TICK_LABEL = `abs(datum.value) >= 1e11 || inrange(abs(datum.value), [1e-300, 1e-5])
  ? format(datum.value, '~e')
  : inrange(abs(datum.value), [1000, 9999]) ? format(datum.value, '~f') : datum.label`;
var CHART_CONFIG = {
  background: null,
  font: FONT,
  aria: false,
  // the chart's container describes it; thousands of labelled points would not help
  view: { stroke: null },
  axis: { ...LABELS, titleFontWeight: 500, domainColor: "#8c8c8c", tickColor: "#8c8c8c" },
  axisQuantitative: {
    gridColor: INK,
    gridOpacity: 0.09,
    labelOverlap: true,
    labelSeparation: 6,
    labelExpr: TICK_LABEL
  },
  axisTemporal: { gridColor: INK, gridOpacity: 0.09 },
  axisDiscrete: { gridColor: INK, gridOpacity: 0.09, labelPadding: 6, domain: false },
  legend: { ...LABELS, titleFontWeight: 500, titleLimit: 0, symbolLimit: 0, symbolOpacity: 1 },
  header: { labelColor: INK, labelFontSize: 12, labelFontWeight: 600 },
  text: { color: INK }
};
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
async function drawChart(container, spec, tables) {
  const { vega, compile, expressionInterpreter, Tooltip } = chartLibrary;
  const datasets = Object.fromEntries(
    tablesNamedIn(spec).map((name) => [name, rowsOf(tables[name])])
  );
  const sized = withSafeKeys({ ...fitted(spec, container.clientWidth, tables), datasets });
  const axisX = { tickCount: Math.ceil((sized.spec ?? sized).width / (spec.facet ? 45 : 75)) };
  const compiled = compile(sized, { config: { ...CHART_CONFIG, axisX } }).spec;
  const view = new vega.View(vega.parse(compiled, null, { ast: true }), {
    expr: expressionInterpreter,
    renderer: "svg",
    container,
    hover: true,
    tooltip: new Tooltip().call
  });
  await view.runAsync();
  container.removeAttribute("aria-roledescription");
  container.setAttribute("role", "img");
  return view;
}

// elements.js
var SVG_TAGS = /* @__PURE__ */ new Set(["svg", "path", "line", "rect", "circle", "text"]);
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

// knob.js
var PLOT = { left: 42, right: 194, top: 8, bottom: 104, width: 200, height: 120 };
var CURVE_STEPS = 42;
var BEYOND_DATA = 0.2;
var DIGIT_WIDTH = 6;
var Knob = class {
  constructor(predictor, onChange) {
    Object.assign(this, predictor);
    this.span = this.high - this.low || 1;
    this.choices = this.isSwitch ? ["0 (no)", "1 (yes)"] : this.levels;
    this.start = this.isSwitch ? Math.round(this.start) : this.levels.length ? this.start : this.rounded(this.start);
    this.svg = element("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img" });
    this.svg.setAttribute("aria-label", `The prediction along ${this.name}`);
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
      this.grid = Array.from({ length: CURVE_STEPS + 1 }, (_, n) => min + (max - min) * n / CURVE_STEPS);
      this.inputs = [
        element("input", { type: "number", step: "any", placeholder: this.gapInput ? "missing" : "" }),
        element("input", { type: "range", min, max, step: "any", "aria-label": this.name })
      ];
    }
    for (const input of this.inputs) {
      input.addEventListener("input", () => {
        const typed = input.value === "" ? NaN : Number(input.value);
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
  draw(curve, [floor, ceiling], palette) {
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
    this.svg.replaceChildren(...marks);
  }
};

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
function predict({ network, predictors }, values) {
  const inputs = warped(inputsOf(predictors, values, network.fill), network.warp);
  const firsts = [];
  const totals = network.outputLayers[0].map(() => 0);
  network.shares.forEach((share, member) => {
    const hidden = network.hiddenLayers[member].map(
      (weights) => ACTIVATIONS[network.actHid](weightedSum(weights, inputs))
    );
    const feeding = hidden.concat(inputs);
    const sums = network.outputLayers[member].map((weights) => weightedSum(weights, feeding));
    const outputs = network.actOut === "softmax" ? softmax(sums) : sums.map(ACTIVATIONS[network.actOut]);
    const own = outputs.map((x) => Math.max(network.offset + network.scale * x, network.floor ?? -Infinity));
    if (share) for (const [unit, output] of own.entries()) totals[unit] += share * output;
    firsts.push(own[0]);
  });
  const mean = firsts.reduce((a, b) => a + b) / firsts.length;
  const spread = Math.hypot(...firsts.map((output) => output - mean)) / Math.sqrt(firsts.length);
  return { outputs: totals, spread: spread || 0 };
}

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
function evaluate(state, values) {
  const { outputs, spread } = predict(state, values);
  const novelty = noveltyOf(state, values);
  const interval = state.widths && intervalOf(state.widths, outputs[0], spread, novelty);
  return { outputs, interval, novelty, isNovel: novelty > 1 + 1e-9 };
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
function mountProfiler(container, state, palette) {
  const knobs = state.predictors.map((predictor) => new Knob(predictor, update));
  const ranked = state.ranking.map((position) => knobs[position].node);
  const prediction = element("p", { class: "vn-prediction", role: "status" });
  const flag = element("p", { class: "vn-flag", role: "status" });
  const reset = element("button", { type: "button", class: "vn-button" }, "Reset to typical values");
  const rest = ranked.slice(KNOBS_IN_VIEW);
  const more = element("details", {}, element("summary", {}, `${rest.length} less important predictors`));
  more.append(element("div", { class: "vn-knobs" }, ...rest));
  let range = state.isProbability ? [0, 1] : [Infinity, -Infinity];
  function update() {
    const values = knobs.map((knob) => knob.value);
    const empty = knobs.filter((knob) => Number.isNaN(knob.value) && !knob.gapInput);
    if (empty.length) {
      prediction.replaceChildren(`No prediction without a value for ${empty.map((knob) => knob.name).join(", ")}.`);
      prediction.dataset.outputs = "[]";
      flag.textContent = "";
      for (const knob of knobs) knob.svg.replaceChildren();
      return;
    }
    const now = evaluate(state, values);
    const inView = more.open ? state.ranking : state.ranking.slice(0, KNOBS_IN_VIEW);
    const curves = inView.map(
      (position) => knobs[position].grid.map((value) => evaluate(state, values.with(position, value)))
    );
    const steps = [now, ...curves.flat().filter((step) => !step.isNovel)];
    for (const level of steps.flatMap((step) => [...step.outputs, ...step.interval ?? []]).filter(Number.isFinite)) {
      range = [Math.min(range[0], level), Math.max(range[1], level)];
    }
    const scale = range[1] > range[0] ? range : [range[0] - 1, range[0] + 1];
    for (const [n, position] of inView.entries()) knobs[position].draw(curves[n], scale, palette);
    prediction.replaceChildren(...readoutOf(state, now, scale[1] - scale[0], palette));
    prediction.dataset.outputs = JSON.stringify(now.outputs);
    prediction.dataset.uncertainty = JSON.stringify([now.novelty, ...now.interval ?? []]);
    flag.textContent = flagOf(knobs, now.isNovel);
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
    ...rest.length ? [more] : [],
    reset
  );
  update();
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
function mountThreshold(container, { classes, start, counts, statistics }) {
  const slider = element("input", { type: "range", min: 0, max: 100, value: start });
  const shown = element("output");
  const tables = element("div", { class: "vn-pair" });
  const heading = (text, scope) => element("th", { scope, class: scope === "col" ? "vn-number" : "" }, text);
  const line = (name, ...cells) => element("tr", {}, heading(name, "row"), ...cells.map((cell) => element("td", { class: "vn-number" }, cell)));
  function update() {
    const stop = Number(slider.value);
    const [a, b, c, d] = counts[stop];
    shown.textContent = (stop / 100).toFixed(2);
    slider.setAttribute("aria-valuetext", shown.textContent);
    const header = ["", ...classes.map((name) => `Observed ${name}`)].map((text) => heading(text, "col"));
    const matrix = [line(`Predicted ${classes[0]}`, a, b), line(`Predicted ${classes[1]}`, c, d)];
    tables.replaceChildren(
      element("table", {}, element("thead", {}, element("tr", {}, ...header)), element("tbody", {}, ...matrix)),
      element("table", {}, element("tbody", {}, ...statistics.map(([name, values]) => line(name, values[stop]))))
    );
  }
  slider.addEventListener("input", update);
  container.replaceChildren(element("label", { class: "vn-slider" }, "Threshold", slider, shown), tables);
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
    if (kind === "threshold") mountThreshold(container, state);
    if (kind === "selection") {
      container.classList.add("vn-selected");
      showSelection(container, []);
    }
  }
  return () => {
    mounted = false;
    observer.disconnect();
    for (const view of views.values()) view.finalize();
  };
}

// panel.js
function download(name, content) {
  const url = URL.createObjectURL(new Blob([content], { type: "text/html" }));
  element("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 6e4);
}
function initialize({ model }) {
  const onMessage = (message, buffers) => message.download && download(message.download, buffers[0]);
  model.on("msg:custom", onMessage);
  return () => model.off("msg:custom", onMessage);
}
function render({ model, el }) {
  const losses = element("div", { class: "vn-losses", role: "img", "aria-label": "Loss so far" });
  const stale = element("p", { class: "vn-stale", role: "status" }, "The settings have changed since this fit. Press Fit to update it.");
  const body = element("div", { class: "vn-body" });
  const hideStandIn = element("style", {}, `.${model.get("stand_in")} { display: none; }`);
  el.classList.add("vn-panel", "tex2jax_ignore", "mathjax_ignore");
  el.append(hideStandIn, losses, stale, body);
  let unmount = () => {
  };
  let tab = null;
  let lossView = null;
  let drawing = Promise.resolve();
  function openTab(name) {
    const tabs = [...body.querySelectorAll("[role=tab]")];
    tab = tabs.some((button) => button.dataset.tab === name) ? name : tabs[0].dataset.tab;
    for (const button of tabs) {
      button.setAttribute("aria-selected", button.dataset.tab === tab);
      button.tabIndex = button.dataset.tab === tab ? 0 : -1;
    }
    for (const section of body.querySelectorAll("section")) section.hidden = section.dataset.tab !== tab;
  }
  function reveal(block) {
    if (!block) return;
    openTab(block.closest("section").dataset.tab);
    body.querySelector(".vn-target")?.classList.remove("vn-target");
    block.classList.add("vn-target");
    block.open = true;
    setTimeout(() => block.scrollIntoView({ block: "nearest" }), 300);
  }
  function showPage() {
    const { html, scene } = model.get("page");
    unmount();
    if (!html) return;
    body.innerHTML = html;
    openTab(tab);
    unmount = mountPage(body, scene);
  }
  function showLosses() {
    drawing = drawing.then(async () => {
      const { specs, tables } = model.get("losses");
      losses.hidden = !specs?.losses;
      lossView?.finalize();
      lossView = losses.hidden ? null : await drawChart(losses, specs.losses, tables);
    }).catch(console.error);
  }
  function showStale() {
    stale.hidden = !model.get("stale");
    body.classList.toggle("vn-faded", model.get("stale"));
  }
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
  const listeners = {
    "change:page": showPage,
    "change:losses": showLosses,
    "change:stale": showStale,
    "msg:custom": (message) => message.reveal && reveal(body.querySelector(`[id$="-${message.reveal}"]`))
  };
  for (const [name, listener] of Object.entries(listeners)) model.on(name, listener);
  showPage();
  showLosses();
  showStale();
  return () => {
    for (const [name, listener] of Object.entries(listeners)) model.off(name, listener);
    unmount();
    lossView?.finalize();
  };
}
var panel_default = { initialize, render };
export {
  panel_default as default
};

// A control and a curve for each predictor, and the prediction at the chosen values.

import { Contour } from "./contour.js";
import { element, formatNumber } from "./elements.js";
import { Knob } from "./knob.js";
import { predict } from "./network.js";
import { intervalOf, noveltyOf } from "./uncertainty.js";

const KNOBS_IN_VIEW = 12;

// `settings` map each predictor's name to a number, or to a level's label.
function evaluate(state, settings) {
  const values = state.predictors.map(({ name, levels }) =>
    levels.length ? levels.indexOf(settings.get(name)) : settings.get(name),
  );
  const { outputs, spread } = predict(state, values);
  const novelty = noveltyOf(state, values);
  const interval = state.widths && intervalOf(state.widths, outputs[0], spread, novelty);
  const [low, high] = state.goal?.isLimit ? state.goal.ends : [];
  const meets = outputs[0] >= (low ?? -Infinity) && outputs[0] <= (high ?? Infinity);
  return { outputs, interval, novelty, meets, isNovel: novelty > 1 + 1e-9 };
}

// As Mixture.keep does in Python: the other parts share what the changed ones leave.
function keepSum(values, changed, parts, total) {
  const sum = (some) => some.reduce((all, knob) => all + values.get(knob) + 1e-12 * total, 0);
  const [moved, others] = [true, false].map((is) => parts.filter((knob) => changed.has(knob) === is));
  const [taken, rest] = [sum(moved), sum(others)];
  for (const knob of others) values.set(knob, ((values.get(knob) + 1e-12 * total) / rest) * Math.max(total - taken, 0));
  if (taken > total || !others.length) for (const knob of moved) values.set(knob, (values.get(knob) * total) / taken);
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
  const show = (value) => (state.isProbability ? value.toFixed(3) : formatNumber(value, span, 4));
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

export function mountProfiler(container, { responses, best }, palette) {
  const byName = new Map();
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
  // A scale only ever widens, so that curves visibly move instead of being refitted.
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
    const now = resultsWith(new Map());
    const inView = more.open ? knobs : knobs.slice(0, KNOBS_IN_VIEW);
    const curves = inView.map((knob) => knob.grid.map((value) => resultsWith(new Map([[knob, value]]))));
    const lines = responses.map((state, n) => {
      const own = curves.map((curve) => curve.map((step) => step[n]));
      // Beyond the data a curve may run off the scale, instead of flattening the rest.
      const steps = [now[n], ...own.flat().filter((step) => !step.isNovel)];
      const levels = steps.flatMap((step) => [...step.outputs, ...(step.interval ?? [])]);
      const shown = [...levels, ...(ranges[n] ?? []), ...(state.isProbability ? [0, 1] : [])].filter(Number.isFinite);
      ranges[n] = [Math.min(...shown), Math.max(...shown)];
      const scale = ranges[n][1] > ranges[n][0] ? ranges[n] : [ranges[n][0] - 1, ranges[n][0] + 1];
      for (const [k, knob] of inView.entries()) knob.draw(n, own[k], scale, palette, state.goal);
      return [...(n ? [element("br")] : []), ...readoutOf(state, now[n], scale[1] - scale[0], palette), ...goalOf(state, now[n])];
    });
    prediction.replaceChildren(...lines.flat());
    prediction.dataset.outputs = JSON.stringify(now.flatMap((one) => one.outputs));
    prediction.dataset.uncertainty = JSON.stringify([now[0].novelty, ...(now[0].interval ?? [])]);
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
  const buttons = [...(best ? [button("Go to the best settings", goToBest)] : []), button("Reset to typical values", reset)];
  more.addEventListener("toggle", update);
  container.replaceChildren(
    element("div", { class: "vn-readout" }, prediction, flag),
    element("div", { class: "vn-knobs" }, ...knobs.slice(0, KNOBS_IN_VIEW).map((knob) => knob.node)),
    ...(rest.length ? [more] : []),
    element("p", { class: "vn-menus" }, ...buttons),
    ...(contour ? [contour.node] : []),
  );
  reset();
}

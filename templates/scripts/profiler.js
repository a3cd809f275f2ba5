// A control and a curve for each predictor, and the prediction at the chosen values.

import { element, formatNumber } from "./elements.js";
import { Knob } from "./knob.js";
import { predict } from "./network.js";
import { intervalOf, noveltyOf } from "./uncertainty.js";

const KNOBS_IN_VIEW = 12;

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
  const show = (value) => (state.isProbability ? value.toFixed(3) : formatNumber(value, span, 4));
  const interval = ends ? ` (90% interval ${show(ends[0])} to ${show(ends[1])})` : "";
  const what = state.isProbability ? state.outputs[0] : `Predicted ${state.outputs[0]}`;
  const readout = [`${what}: `, element("strong", {}, show(now[0])), interval];
  if (!state.classes) return readout;
  const named = element("b", {}, state.classes[Number(now[0] >= state.threshold)]);
  return [...readout, `. At the threshold of ${show(state.threshold)}, it predicts `, named, "."];
}

export function mountProfiler(container, state, palette) {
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
    const curves = inView.map((position) =>
      knobs[position].grid.map((value) => evaluate(state, values.with(position, value))),
    );
    // Beyond the data a curve may run off the scale, instead of flattening the rest.
    const steps = [now, ...curves.flat().filter((step) => !step.isNovel)];
    for (const level of steps.flatMap((step) => [...step.outputs, ...(step.interval ?? [])]).filter(Number.isFinite)) {
      range = [Math.min(range[0], level), Math.max(range[1], level)];
    }
    const scale = range[1] > range[0] ? range : [range[0] - 1, range[0] + 1];
    for (const [n, position] of inView.entries()) knobs[position].draw(curves[n], scale, palette);
    prediction.replaceChildren(...readoutOf(state, now, scale[1] - scale[0], palette));
    prediction.dataset.outputs = JSON.stringify(now.outputs);
    prediction.dataset.uncertainty = JSON.stringify([now.novelty, ...(now.interval ?? [])]);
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
    ...(rest.length ? [more] : []),
    reset,
  );
  update();
}

// Novelty and the 90% interval, for the profiler. A test holds both to Python's.

import { inputsOf } from "./network.js";

export function noveltyOf({ territory, predictors }, values) {
  const ranges = predictors.map(({ levels, low, high }, position) => {
    const value = values[position];
    const isNumber = !levels.length && high > low && !Number.isNaN(value);
    return isNumber ? (2 * Math.max(value - low, high - value)) / (high - low) - 1 : 0;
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

export function intervalOf(widths, prediction, spread, novelty) {
  const at = (line) => interpolate(prediction, widths.knots, line);
  const size = at(widths.sizes);
  const ratio = (spread + widths.slight * size) / (at(widths.spreads) + widths.slight * size);
  const unit = size * Math.sqrt(1 - widths.heed + widths.heed * ratio ** 2) * Math.max(novelty, 1);
  const floor = widths.floor ?? -Infinity;
  return [widths.lower, widths.upper].map((side) => Math.max(Math.max(prediction, floor) + at(side) * unit, floor));
}

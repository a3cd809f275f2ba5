// The forward pass, for the profiler and for watching a network learn. A test holds it to Python's predictions.

const ACTIVATIONS = {
  tanh: Math.tanh,
  sigmoid: (sum) => 1 / (1 + Math.exp(-sum)),
  linear: (sum) => sum,
  exp: Math.exp,
  relu: (sum) => Math.max(sum, 0),
};

// A value is a number or a category's code, and NaN for a gap.
export function inputsOf(predictors, values, fill) {
  const inputs = predictors.flatMap(({ levels, gapInput }, position) => {
    const value = values[position];
    if (levels.length) return levels.map((_, code) => Number(code === value));
    return gapInput ? [value, Number(Number.isNaN(value))] : [value];
  });
  return fill ? inputs.map((value, line) => (Number.isNaN(value) ? fill[line] : value)) : inputs;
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

export function warped(inputs, warp) {
  return inputs.map((value, line) => {
    const [centre, width] = warp?.[line] ?? [0, 0];
    return width ? Math.asinh((value - centre) / width) : value;
  });
}

// One member's hidden values and outputs, from inputs that are already warped.
export function forward(network, member, inputs) {
  const hidden = network.hiddenLayers[member].map((weights) =>
    ACTIVATIONS[network.actHid](weightedSum(weights, inputs)),
  );
  const feeding = hidden.concat(inputs); // weights reach the inputs only with a skip layer
  const sums = network.outputLayers[member].map((weights) => weightedSum(weights, feeding));
  const outputs = network.actOut === "softmax" ? softmax(sums) : sums.map(ACTIVATIONS[network.actOut]);
  const floor = network.floor ?? -Infinity;
  return { hidden, outputs: outputs.map((x) => Math.max(network.offset + network.scale * x, floor)) };
}

// The outputs, and the standard deviation of the first over the members.
export function predict({ network, predictors }, values) {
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

// A slider over thresholds whose results Python has already worked out.

import { element, formatNumber } from "./elements.js";

export function mountThreshold(container, { classes, start, counts, statistics, shares, costs }) {
  const slider = element("input", { type: "range", min: 0, max: 100, value: start });
  const shown = element("output");
  const tables = element("div", { class: "vn-pair" });
  const heading = (text, scope) => element("th", { scope, class: scope === "col" ? "vn-number" : "" }, text);
  const line = (name, ...cells) =>
    element("tr", {}, heading(name, "row"), ...cells.map((cell) => element("td", { class: "vn-number" }, cell)));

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
      element("table", {}, element("tbody", {}, ...statistics.map(([name, values]) => line(name, values[stop])))),
    );
  }

  for (const input of [slider, ...boxes]) input.addEventListener("input", update);
  breakEven.addEventListener("click", () => {
    slider.value = Math.round((100 * prices()[0]) / (prices()[0] + prices()[1]));
    update();
  });
  const labels = ["Cost of a false alarm", "and of a miss"].map((name, n) => element("label", {}, `${name} `, boxes[n]));
  container.replaceChildren(element("label", { class: "vn-slider" }, "Threshold", slider, shown), tables, element("p", { class: "vn-costs" }, ...labels, breakEven), priced);
  update();
}

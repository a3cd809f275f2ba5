// A slider over thresholds whose results Python has already worked out.

import { element } from "./elements.js";

export function mountThreshold(container, { classes, start, counts, statistics }) {
  const slider = element("input", { type: "range", min: 0, max: 100, value: start });
  const shown = element("output");
  const tables = element("div", { class: "vn-pair" });
  const heading = (text, scope) => element("th", { scope, class: scope === "col" ? "vn-number" : "" }, text);
  const line = (name, ...cells) =>
    element("tr", {}, heading(name, "row"), ...cells.map((cell) => element("td", { class: "vn-number" }, cell)));

  function update() {
    const stop = Number(slider.value);
    const [a, b, c, d] = counts[stop];
    shown.textContent = (stop / 100).toFixed(2);
    slider.setAttribute("aria-valuetext", shown.textContent);
    const header = ["", ...classes.map((name) => `Observed ${name}`)].map((text) => heading(text, "col"));
    const matrix = [line(`Predicted ${classes[0]}`, a, b), line(`Predicted ${classes[1]}`, c, d)];
    tables.replaceChildren(
      element("table", {}, element("thead", {}, element("tr", {}, ...header)), element("tbody", {}, ...matrix)),
      element("table", {}, element("tbody", {}, ...statistics.map(([name, values]) => line(name, values[stop])))),
    );
  }

  slider.addEventListener("input", update);
  container.replaceChildren(element("label", { class: "vn-slider" }, "Threshold", slider, shown), tables);
  update();
}

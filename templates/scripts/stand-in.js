// Keeps the notebook's plain outputs, which are what is saved, in step with the panel.

import { FONT } from "./charts.js";
import { element } from "./elements.js";
import { imageOf, svgOfChart, svgOfPlots, whitePaper } from "./saving.js";

const [HALF, GAP, TITLE, SHARPNESS] = [450, 20, 28, 1.5];

// A chart is drawn again at a set width. A control's own plot is copied as it stands.
async function drawingOf(chart, { specs, tables }) {
  const block = chart.closest(".vn-block");
  if (chart.matches("svg")) {
    return { svg: svgOfPlots([chart], false), width: chart.viewBox.baseVal.width, title: chart.getAttribute("aria-label") };
  }
  const width = block.matches(".vn-half") ? HALF : 2 * HALF + GAP;
  const svg = await svgOfChart(specs[chart.dataset.key], tables, width);
  return { svg, width, title: block.querySelector("h3, summary")?.textContent ?? "" };
}

// One picture of these charts under their titles, two abreast where they are narrow.
async function pictureOf(charts, scene) {
  const placed = [];
  let [left, top, bottom] = [0, 0, 0];
  for (const chart of charts) {
    const { svg, width, title } = await drawingOf(chart, scene);
    const image = await imageOf(svg);
    if (left + width > 2 * HALF + GAP) [left, top] = [0, bottom];
    placed.push({ image, left, top, width, title });
    [left, bottom] = [left + width + GAP, Math.max(bottom, top + TITLE + image.height + GAP)];
    await new Promise((resume) => setTimeout(resume));
  }
  const [width, height] = [Math.max(...placed.map((one) => one.left + one.width)), bottom];
  const pen = whitePaper(width, height, SHARPNESS);
  pen.font = `600 14px ${FONT}`;
  for (const { image, left, top, width, title } of placed) {
    const shrink = Math.min(1, width / image.width);
    pen.fillText(title, left + 4, top + 18, width);
    pen.drawImage(image, left, top + TITLE, shrink * image.width, shrink * image.height);
  }
  return { png: pen.canvas.toDataURL().split(",")[1], width, height };
}

export class StandIn {
  constructor(model, state) {
    this.mark = model.get("stand_in");
    this.state = state;
    // In JupyterLab and Notebook. After a reload, the kernel can no longer reach its outputs.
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
    const turn = Symbol();
    this.turn = turn;
    await new Promise((resume) => setTimeout(resume, 400)); // the charts on screen come first
    if (this.turn !== turn || !charts.length) return;
    const { png, width, height } = await pictureOf(charts, page.scene);
    if (this.turn !== turn) return;
    this.hide(png);
    if (this.cells) this.write("picture", { "image/png": png }, { "image/png": { width, height } });
    else this.state.send({ picture: png, page: page.id });
  }
}

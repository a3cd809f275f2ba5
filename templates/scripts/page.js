// Brings a page's charts and controls to life. Returns a function that takes them down again.

import { drawChart, tablesNamedIn } from "./charts.js";
import { mountLearning } from "./learning.js";
import { mountProfiler } from "./profiler.js";
import { offerToSave } from "./saving.js";
import { LinkedRows, showSelection } from "./selection.js";
import { mountThreshold } from "./threshold.js";

export function mountPage(root, scene) {
  const views = new Map();
  const widths = new Map();
  const links = new Map();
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
    await new Promise((resume) => setTimeout(resume)); // let the page paint between charts
  }

  // A chart is drawn when it first has a width, as when its tab opens, and when that changes.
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

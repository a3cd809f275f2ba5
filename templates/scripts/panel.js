// The entry point of the Lab's panel.

import { drawChart } from "./charts.js";
import { element } from "./elements.js";
import { mountPage } from "./page.js";

function download(name, content) {
  const url = URL.createObjectURL(new Blob([content], { type: "text/html" }));
  element("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

// Here and not in `render`, so that a Lab shown twice downloads once.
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
  let unmount = () => {};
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
    // The tab's charts above it have to take up their room first.
    setTimeout(() => block.scrollIntoView({ block: "nearest" }), 300);
  }

  function showPage() {
    const { html, scene } = model.get("page");
    unmount();
    if (!html) return;
    body.innerHTML = html; // rendered in Python by an autoescaping template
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
    event.preventDefault(); // another Lab on the page has the same ids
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
    "msg:custom": (message) => message.reveal && reveal(body.querySelector(`[id$="-${message.reveal}"]`)),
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

export default { initialize, render };

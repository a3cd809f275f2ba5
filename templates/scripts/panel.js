// The entry point of the Lab's panel.

import { useLibrary } from "./charts.js";
import { element } from "./elements.js";
import { mountLearning } from "./learning.js";
import { mountPage } from "./page.js";
import { download } from "./saving.js";
import { StandIn } from "./stand-in.js";
import { listen, stateOf } from "./state.js";

// Once for the whole page: that is faster, and one library never gives two charts the same ids.
function loadLibrary(model) {
  globalThis.validannLibrary ??= stateOf(model, "library")
    .then((state) => {
      const source = [state.get("source"), "\nexport default chartLibrary;"];
      return import(URL.createObjectURL(new Blob(source, { type: "text/javascript" })));
    })
    .catch((error) => {
      globalThis.validannLibrary = null;
      throw error;
    });
  return globalThis.validannLibrary.then((module) => useLibrary(module.default));
}

// Here and not in `render`, so that a Lab shown twice downloads once.
function initialize({ model }) {
  const onMessage = (message, buffers) => message.download && download(message.download, buffers[0]);
  const listening = stateOf(model).then((state) => listen(state, { "msg:custom": onMessage }));
  return () => listening.then((stop) => stop());
}

// Otherwise the notebook takes a key that is meant for a control as a command, such as x to cut.
function keepKeys(event) {
  const isForNotebook = event.ctrlKey || event.metaKey || event.key === "Escape" || (event.shiftKey && event.key === "Enter");
  if (!isForNotebook) event.stopPropagation();
}

async function render({ model, el }) {
  const [state] = await Promise.all([stateOf(model), loadLibrary(model)]);
  const standIn = new StandIn(model, state);
  const learning = element("div", { class: "vn-training" });
  const stale = element("p", { class: "vn-stale", role: "status" }, "The settings or the data have changed since this result. Press Fit for a new one.");
  const body = element("div", { class: "vn-body" });
  el.replaceChildren(element("div", { class: "vn-panel tex2jax_ignore mathjax_ignore" }, standIn.style, learning, stale, body));
  const stopWaitingCell = ({ target }) =>
    target.closest(".vn-stop") && state.get("cell_waits") && model.widget_manager.kernel?.interrupt();
  const attached = new ResizeObserver(() => {
    el.closest(".vn-lab")?.addEventListener("keydown", keepKeys);
    el.closest(".vn-lab")?.addEventListener("click", stopWaitingCell);
  });
  attached.observe(el);
  let unmount = () => {};
  let tab = null;
  let firstTab = null;

  function keepCharts() {
    const charts = [...body.querySelectorAll("section:is(:first-of-type, :not([hidden])) :is(.vn-chart, .vn-live svg[role=img])")];
    const shown = charts.filter((chart) => !chart.closest("details:not([open])"));
    standIn.showCharts(state.get("page"), shown).catch(console.error);
  }

  function openTab(name) {
    const tabs = [...body.querySelectorAll("[role=tab]")];
    tab = tabs.some((button) => button.dataset.tab === name) ? name : tabs[0].dataset.tab;
    for (const button of tabs) {
      button.setAttribute("aria-selected", button.dataset.tab === tab);
      button.tabIndex = button.dataset.tab === tab ? 0 : -1;
    }
    for (const section of body.querySelectorAll("section")) section.hidden = section.dataset.tab !== tab;
    keepCharts();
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

  function offerFixes({ fixes, id }) {
    body.querySelectorAll(".vn-finding").forEach((finding, number) => {
      if (!fixes[number]) return;
      const button = finding.appendChild(element("button", { type: "button", class: "vn-fix" }, fixes[number]));
      button.addEventListener("click", () => state.send({ fix: number, page: id }));
    });
  }

  function showPage() {
    const page = state.get("page");
    unmount();
    if (!page.html) return;
    body.innerHTML = page.html; // rendered in Python by an autoescaping template
    standIn.showText(page);
    offerFixes(page);
    unmount = mountPage(body, page.scene);
    // Another fit stays on the reader's tab, but another kind of result opens on its answer.
    const first = body.querySelector("[role=tab]").dataset.tab;
    openTab(first === firstTab ? tab : first);
    firstTab = first;
  }

  // By the next frame, so that a slow page skips steps instead of falling behind.
  let frame = null;
  function showLearning() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      const now = state.get("learning");
      learning.hidden = !now.state;
      if (now.state) mountLearning(learning, now.state, now.palette, true);
    });
  }

  function showStale() {
    stale.hidden = !state.get("stale");
    body.classList.toggle("vn-faded", state.get("stale"));
  }

  body.addEventListener("toggle", keepCharts, true);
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

  const stopListening = listen(state, {
    "change:page": showPage,
    "change:learning": showLearning,
    "change:stale": showStale,
    "msg:custom": (message) => message.reveal && reveal([...body.querySelectorAll(`[id$="-${message.reveal}"]`)].at(-1)),
  });
  showPage();
  showLearning();
  showStale();
  return () => {
    stopListening();
    attached.disconnect();
    unmount();
  };
}

export default { initialize, render };

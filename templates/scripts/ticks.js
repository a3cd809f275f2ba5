// The entry point of a list of boxes to tick.

import { element } from "./elements.js";
import { listen, stateOf } from "./state.js";

const FEWEST_FOR_ALL_AND_NONE = 4;

async function render({ model, el }) {
  const state = await stateOf(model);
  let boxes = [];

  function choose(names) {
    state.set("value", names);
    state.save_changes();
  }

  function showValue() {
    const ticked = new Set(state.get("value"));
    for (const box of boxes) box.checked = ticked.has(box.value);
  }

  function showOptions() {
    const [options, name] = [state.get("options"), state.get("description")];
    boxes = options.map((option) => element("input", { type: "checkbox", value: option }));
    const list = element("div", {}, ...boxes.map((box) => element("label", {}, box, box.value)));
    list.addEventListener("change", () => choose(boxes.filter((box) => box.checked).map((box) => box.value)));
    const shortcuts = Object.entries({ All: options, None: [] }).map(([label, names]) =>
      Object.assign(element("button", { type: "button" }, label), { onclick: () => choose(names) }),
    );
    const legend = element("legend", {}, name, ...(options.length < FEWEST_FOR_ALL_AND_NONE ? [] : shortcuts));
    el.replaceChildren(element("div", { class: "vn-ticks" }, element("fieldset", { "aria-label": name }, legend, list)));
    showValue();
  }

  showOptions();
  return listen(state, { "change:options": showOptions, "change:description": showOptions, "change:value": showValue });
}

export default { render };

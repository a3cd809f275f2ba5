// Built from validann_nb's templates/scripts by `npm run build`. Do not edit.

// elements.js
var SVG_TAGS = /* @__PURE__ */ new Set(["svg", "path", "line", "rect", "circle", "text", "image"]);
function element(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// state.js
function stateOf(model, name = "state") {
  return model.widget_manager.get_model(model.get(name).replace("IPY_MODEL_", ""));
}
function listen(state, listeners) {
  for (const [name, listener] of Object.entries(listeners)) state.on(name, listener);
  return () => {
    for (const [name, listener] of Object.entries(listeners)) state.off(name, listener);
  };
}

// ticks.js
var FEWEST_FOR_ALL_AND_NONE = 4;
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
    const shortcuts = Object.entries({ All: options, None: [] }).map(
      ([label, names]) => Object.assign(element("button", { type: "button" }, label), { onclick: () => choose(names) })
    );
    const legend = element("legend", {}, name, ...options.length < FEWEST_FOR_ALL_AND_NONE ? [] : shortcuts);
    el.replaceChildren(element("div", { class: "vn-ticks" }, element("fieldset", { "aria-label": name }, legend, list)));
    showValue();
  }
  showOptions();
  return listen(state, { "change:options": showOptions, "change:description": showOptions, "change:value": showValue });
}
var ticks_default = { render };
export {
  ticks_default as default
};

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

// upload.js
var PART_BYTES = 4e6;
var PROMPT = "Upload a file";
async function render({ model, el }) {
  const state = await stateOf(model);
  const label = element("span");
  const input = element("input", { type: "file", hidden: "" });
  const button = element("button", { type: "button", class: "jupyter-widgets jupyter-button" }, PROMPT);
  let latest = null;
  async function send(file) {
    const [upload, { name, size }] = [String(Math.random()), file];
    latest = upload;
    const end = size > state.get("most_bytes") ? 0 : size;
    for (let offset = 0; !offset || offset < end; offset += PART_BYTES) {
      const bytes = await file.slice(offset, Math.min(end, offset + PART_BYTES)).arrayBuffer();
      if (latest !== upload) return;
      button.textContent = `Uploading, ${Math.round(100 * offset / size) || 0}%`;
      state.send({ upload, name, size, offset }, void 0, [bytes]);
    }
    button.textContent = PROMPT;
  }
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    if (input.files[0]) send(input.files[0]);
    input.value = "";
  });
  const showLabel = () => label.replaceChildren(state.get("description"));
  el.replaceChildren(element("div", { class: "vn-upload" }, label, button, input));
  showLabel();
  return listen(state, { "change:description": showLabel });
}
var upload_default = { render };
export {
  upload_default as default
};

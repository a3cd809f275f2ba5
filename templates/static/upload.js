// Built from validann_nb's templates/scripts by `npm run build`. Do not edit.

// elements.js
var SVG_TAGS = /* @__PURE__ */ new Set(["svg", "path", "line", "rect", "circle", "text"]);
function element(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// upload.js
var PART_BYTES = 4e6;
var PROMPT = "Upload a file";
function render({ model, el }) {
  const input = element("input", { type: "file", hidden: "" });
  const button = element("button", { type: "button", class: "jupyter-widgets jupyter-button" }, PROMPT);
  let file = null;
  async function sendPart(part) {
    const [name, end] = [file.name, (part + 1) * PART_BYTES];
    const last = end >= file.size;
    const bytes = await file.slice(part * PART_BYTES, end).arrayBuffer();
    button.textContent = last ? PROMPT : `Uploading, ${Math.round(100 * end / file.size)}%`;
    if (last) [file, input.value] = [null, ""];
    model.send({ name, part, last }, void 0, [bytes]);
  }
  const onReceived = ({ received }) => file && sendPart(received + 1);
  model.on("msg:custom", onReceived);
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    file = input.files[0];
    if (file) sendPart(0);
  });
  el.classList.add("vn-upload");
  el.append(element("span", {}, model.get("description")), button, input);
  return () => model.off("msg:custom", onReceived);
}
var upload_default = { render };
export {
  upload_default as default
};

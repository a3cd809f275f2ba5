// The entry point of the Lab's file picker, which sends a file in parts.

import { element } from "./elements.js";
import { listen, stateOf } from "./state.js";

const PART_BYTES = 4_000_000;
const PROMPT = "Upload a file";

async function render({ model, el }) {
  const state = await stateOf(model);
  const label = element("span");
  const input = element("input", { type: "file", hidden: "" });
  const button = element("button", { type: "button", class: "jupyter-widgets jupyter-button" }, PROMPT);
  let latest = null;

  async function send(file) {
    const [upload, { name, size }] = [String(Math.random()), file];
    latest = upload;
    // Of a file that is too large, only the name and the size go, for Python to refuse.
    const end = size > state.get("most_bytes") ? 0 : size;
    for (let offset = 0; !offset || offset < end; offset += PART_BYTES) {
      const bytes = await file.slice(offset, Math.min(end, offset + PART_BYTES)).arrayBuffer();
      if (latest !== upload) return;
      button.textContent = `Uploading, ${Math.round((100 * offset) / size) || 0}%`;
      state.send({ upload, name, size, offset }, undefined, [bytes]);
    }
    button.textContent = PROMPT;
  }

  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    if (input.files[0]) send(input.files[0]);
    input.value = ""; // so that the same file can be chosen again
  });
  const showLabel = () => label.replaceChildren(state.get("description"));
  el.replaceChildren(element("div", { class: "vn-upload" }, label, button, input));
  showLabel();
  return listen(state, { "change:description": showLabel });
}

export default { render };

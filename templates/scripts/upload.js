// The entry point of the Lab's file picker, which sends a file in parts.

import { element } from "./elements.js";

const PART_BYTES = 4_000_000;
const PROMPT = "Upload a file";

function render({ model, el }) {
  const input = element("input", { type: "file", hidden: "" });
  const button = element("button", { type: "button", class: "jupyter-widgets jupyter-button" }, PROMPT);
  let file = null;

  async function sendPart(part) {
    const [name, end] = [file.name, (part + 1) * PART_BYTES];
    const last = end >= file.size;
    const bytes = await file.slice(part * PART_BYTES, end).arrayBuffer();
    button.textContent = last ? PROMPT : `Uploading, ${Math.round((100 * end) / file.size)}%`;
    if (last) [file, input.value] = [null, ""]; // so that the same file can be chosen again
    model.send({ name, part, last }, undefined, [bytes]);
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

export default { render };

// Saving a chart as SVG or PNG, and its numbers as CSV, with no network.

import { FONT, viewOf } from "./charts.js";
import { element } from "./elements.js";

const [WIDTH, WIDE, SHARPNESS, DRAWN_IN] = [480, 860, 300 / 96, "#1b1f24"];
const FORMULA = /^([\t\r]|\s*[=+\-@＝＋－＠])/;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?%?$/i;

export function download(name, content) {
  const url = URL.createObjectURL(new Blob([content]));
  // VS Code notices a click only on a link that is in the page.
  const link = document.body.appendChild(element("a", { href: url, download: name, hidden: "" }));
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

// In dark ink, whatever the page's theme.
const inked = (svg) => svg.replace("<svg ", `<svg color="${DRAWN_IN}" `).replaceAll('="currentColor"', `="${DRAWN_IN}"`);

export async function svgOfChart(spec, tables, width) {
  const view = viewOf(spec, tables, width);
  const svg = await view.toSVG();
  view.finalize();
  return inked(svg);
}

// A control's own plots as they stand, side by side. With `titled`, each is under its name.
export function svgOfPlots(plots, titled) {
  const above = titled ? 22 : 0;
  let [x, y, right, bottom] = [0, 0, 0, 0];
  const parts = plots.flatMap((plot) => {
    const [{ width, height }, copy] = [plot.viewBox.baseVal, plot.cloneNode(true)];
    if (x + width > WIDE) [x, y] = [0, bottom];
    for (const [name, value] of Object.entries({ x, y: y + above, width, height })) copy.setAttribute(name, value);
    const title = element("text", { x: x + 4, y: y + 16, "font-weight": 600 }, plot.getAttribute("aria-label"));
    [x, right, bottom] = [x + width, Math.max(right, x + width), Math.max(bottom, y + above + height)];
    return titled ? [title, copy] : [copy];
  });
  const whole = element("svg", { width: right, height: bottom, "font-size": 10, "font-family": FONT }, ...parts);
  return inked(new XMLSerializer().serializeToString(whole));
}

export async function imageOf(svg) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  return image;
}

export function whitePaper(width, height, sharpness) {
  const pen = element("canvas", { width: sharpness * width, height: sharpness * height }).getContext("2d");
  pen.scale(sharpness, sharpness);
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  pen.fillStyle = DRAWN_IN;
  return pen;
}

async function pngOf(svg) {
  const image = await imageOf(svg);
  const pen = whitePaper(image.width, image.height, SHARPNESS);
  pen.drawImage(image, 0, 0);
  return new Promise((done) => pen.canvas.toBlob(done));
}

// A spreadsheet must not run a name that looks like a formula.
function cellOf(value) {
  if (typeof value !== "string") return Number.isNaN(value) ? "" : (value ?? "");
  const safe = FORMULA.test(value) && !NUMBER.test(value) && value !== "-" ? `'${value}` : value;
  return `"${safe.replaceAll("\n", " ").replaceAll('"', '""')}"`;
}

// From tables of [key, heading, values] columns, one below another.
function csvOf(tables) {
  const headings = new Map();
  for (const [key, heading] of tables.flat()) if (!headings.has(key)) headings.set(key, heading);
  const rows = tables.flatMap((columns) => {
    const lines = [...headings.keys()].map((key) => columns.find((column) => column[0] === key)?.[2] ?? []);
    return columns[0][2].map((_, row) => lines.map((line) => line[row]));
  });
  return `\ufeff${[[...headings.values()], ...rows].map((row) => `${row.map(cellOf).join(",")}\n`).join("")}`;
}

function numbersOfChart(key, { numbers, tables }) {
  return numbers[key].map(([name, columns]) =>
    columns.map(([field, heading, isTime]) => {
      const values = tables[name][field];
      if (!isTime) return [field, heading, values];
      const end = values.some((time) => time % 86_400_000) ? 19 : 10;
      return [field, heading, values.map((time) => new Date(time).toISOString().slice(0, end).replace("T", " "))];
    }),
  );
}

function offer(container, svg, numbers) {
  const name = container.dataset.key.replace(/^vn-/, "");
  const title = container.closest(".vn-block").querySelector("h3, summary")?.textContent ?? name;
  const makers = { svg, png: async () => pngOf(await svg()), csv: () => csvOf(numbers()) };
  const buttons = Object.entries(makers).map(([ending, make]) => {
    const kind = ending.toUpperCase();
    const button = element("button", { type: "button", "aria-label": `Save as ${kind}: ${title}` }, kind);
    button.addEventListener("click", async () => download(`${name}.${ending}`, await make()));
    return button;
  });
  container.after(element("p", { class: "vn-save" }, "Save", ...buttons));
}

// A zoomed series is saved as it is zoomed; `viewIn` gives the chart that a container shows.
export function offerToSave(root, scene, viewIn) {
  for (const container of root.querySelectorAll(".vn-chart")) {
    const { key } = container.dataset;
    const svg = () => {
      const spec = structuredClone(scene.specs[key]);
      if (spec.params?.some((param) => param.name === "zoom")) {
        const domain = viewIn(container).scale("x").domain().map(Number);
        for (const { encoding } of spec.layer) encoding.x.scale = { ...encoding.x.scale, domain };
      }
      return svgOfChart(spec, scene.tables, container.closest(".vn-half") ? WIDTH : WIDE);
    };
    offer(container, svg, () => numbersOfChart(key, scene));
  }
  for (const container of root.querySelectorAll(".vn-live")) {
    if (!container.querySelector("svg[role=img]")) continue;
    const all = () => [...container.querySelectorAll("svg[role=img]")];
    const numbers = () =>
      all().filter((plot) => plot.numbers).map((plot) => {
        const columns = plot.numbers().map(([heading, values]) => [heading, heading, values]);
        return [[null, "chart", columns[0][2].map(() => plot.getAttribute("aria-label"))], ...columns];
      });
    offer(container, () => svgOfPlots(all(), true), numbers);
  }
}

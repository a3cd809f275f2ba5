// Points selected in one chart are marked in every chart of the same rows, and named.

import { element } from "./elements.js";

const FINGER_RADIUS = 24;

function nearestTo({ clientX, clientY }, container) {
  let [least, nearest] = [FINGER_RADIUS, []];
  for (const mark of container.querySelectorAll(".mark-symbol.role-mark path")) {
    const { x, y, width, height } = mark.getBoundingClientRect();
    const distance = Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    if (distance < least) [least, nearest] = [distance, [mark.__data__.datum.point]];
  }
  return nearest;
}

export class LinkedRows {
  constructor(columns) {
    this.columns = columns;
    this.views = new Set();
    this.picked = [];
    this.onChange = () => {};
  }

  connect(view) {
    this.views.add(view);
    view.addSignalListener("brush", (_, box) => {
      if (!this.clearing) queueMicrotask(() => this.pick(this.within(box), view));
    });
    view.addEventListener("click", (_, item) => {
      const isPoint = item?.datum?.point !== undefined;
      if (isPoint && !this.within(view.signal("brush")).length) this.pick([item.datum.point], view);
    });
    // A finger that drags scrolls the page, and one that taps seldom hits a point exactly.
    view.container().onpointerup = (event) => {
      if (event.pointerType === "touch") this.pick(nearestTo(event, view.container()), view);
    };
    if (this.picked.length) this.mark(view);
  }

  within(box) {
    const limits = Object.entries(box ?? {}).filter(([field]) => field in this.columns);
    if (!limits.length) return [];
    return this.columns.point.filter((point) =>
      limits.every(([field, ends]) => {
        const value = this.columns[field][point];
        return value >= Math.min(...ends) && value <= Math.max(...ends);
      }),
    );
  }

  mark(view) {
    const flags = Object.fromEntries(this.picked.map((point) => [point, true]));
    return view.signal("picked", flags).runAsync();
  }

  async pick(points, source) {
    this.picked = points;
    this.onChange(points.map((point) => this.columns.row[point]));
    for (const view of this.views) {
      if (view !== source && Object.keys(view.signal("brush") ?? {}).length) {
        this.clearing = true;
        await view.signal("brush_x", [0, 0]).signal("brush_y", [0, 0]).runAsync();
        this.clearing = false;
      }
      await this.mark(view);
    }
  }
}

export function showSelection(container, names) {
  const most = 40;
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  const rows = names.length === 1 ? "1 row" : `${names.length} rows`;
  const text = names.length ? `${rows} selected: ${names.slice(0, most).join(", ")}${more}` : "";
  container.replaceChildren(element("p", { class: "vn-flag", role: "status" }, text));
}

// Drawing the charts that Python specified, at the width that the page gives them.

import STYLE from "../chart-style.json";

export const FONT = STYLE.font;

let library = null;

export function useLibrary(loaded) {
  library = loaded;
}

function rowsOf(columns) {
  const names = Object.keys(columns);
  return columns[names[0]].map((_, row) =>
    Object.fromEntries(names.map((name) => [name, columns[name][row]])),
  );
}

export function tablesNamedIn(spec) {
  const own = spec.data?.name ? [spec.data.name] : [];
  const parts = [...(spec.layer ?? []), ...(spec.spec ? [spec.spec] : [])];
  return [...own, ...parts.flatMap(tablesNamedIn)];
}

function fitted(spec, width, tables) {
  if (spec.facet) {
    const panels = new Set(tables[spec.data.name].panel).size;
    const columns = Math.min(panels, Math.max(1, Math.floor((width - 60) / 190)));
    const each = Math.min(320, (width - 70) / columns - 26);
    return { ...spec, columns, spec: { ...spec.spec, width: each } };
  }
  const aspect = spec.usermeta?.aspect;
  if (aspect) {
    const across = Math.min(width - 90, 460 / aspect);
    return { ...spec, width: across, height: across * aspect };
  }
  return { ...spec, width, autosize: { type: "fit-x", contains: "padding" } };
}

// Vega looks text up as keys, where "constructor" finds something; an invisible joiner sets it apart.
function withSafeKeys(spec) {
  const safe = (_, value) => (typeof value === "string" && value in {} ? `${value}\u2060` : value);
  return JSON.parse(JSON.stringify(spec, safe));
}

export function viewOf(spec, tables, width, options = {}) {
  const { vega, compile, expressionInterpreter } = library;
  const datasets = Object.fromEntries(
    tablesNamedIn(spec).map((name) => [name, rowsOf(tables[name])]),
  );
  const sized = withSafeKeys({ ...fitted(spec, width, tables), datasets });
  const axisX = { tickCount: Math.ceil((sized.spec ?? sized).width / (spec.facet ? 45 : 75)) };
  const compiled = compile(sized, { config: { ...STYLE, axisX } }).spec;
  // Expressions are interpreted, as the page's security policy forbids making code from text.
  return new vega.View(vega.parse(compiled, null, { ast: true }), { expr: expressionInterpreter, ...options });
}

export async function drawChart(container, spec, tables) {
  const options = { renderer: "svg", container, hover: true, tooltip: new library.Tooltip().call };
  const view = await viewOf(spec, tables, container.clientWidth, options).runAsync();
  container.removeAttribute("aria-roledescription");
  container.setAttribute("role", "img");
  return view;
}

// Drawing the charts that Python specified, at the width that the page gives them.

const INK = "currentColor"; // so that charts follow the theme, and print, without a redraw
export const FONT = '-apple-system, "Segoe UI", Roboto, "Liberation Sans", system-ui, sans-serif';
const LABELS = { labelColor: INK, titleColor: INK, labelFontSize: 11, titleFontSize: 12 };
// Years have no thousands separator, and very large or small numbers get a power of ten.
const TICK_LABEL = `abs(datum.value) >= 1e11 || inrange(abs(datum.value), [1e-300, 1e-5])
  ? format(datum.value, '~e')
  : inrange(abs(datum.value), [1000, 9999]) ? format(datum.value, '~f') : datum.label`;
const CHART_CONFIG = {
  background: null,
  font: FONT,
  aria: false, // the chart's container describes it; thousands of labelled points would not help
  view: { stroke: null },
  axis: { ...LABELS, titleFontWeight: 500, domainColor: "#8c8c8c", tickColor: "#8c8c8c" },
  axisQuantitative: {
    gridColor: INK,
    gridOpacity: 0.09,
    labelOverlap: true,
    labelSeparation: 6,
    labelExpr: TICK_LABEL,
  },
  axisTemporal: { gridColor: INK, gridOpacity: 0.09 },
  axisDiscrete: { gridColor: INK, gridOpacity: 0.09, labelPadding: 6, domain: false },
  legend: { ...LABELS, titleFontWeight: 500, titleLimit: 0, symbolLimit: 0, symbolOpacity: 1 },
  header: { labelColor: INK, labelFontSize: 12, labelFontWeight: 600 },
  text: { color: INK },
};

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
  const compiled = compile(sized, { config: { ...CHART_CONFIG, axisX } }).spec;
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

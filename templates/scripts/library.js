// The entry point of the chart library. Other modules must not import it: Python puts its bundle
// before theirs, and they find these exports in the global `chartLibrary`.

import { parse, View } from "vega";

export const vega = { View, parse };
export { compile } from "vega-lite";
export { expressionInterpreter } from "vega-interpreter";
export { Handler as Tooltip } from "vega-tooltip";

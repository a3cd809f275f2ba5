// The entry point of the chart library. Other modules must not import it: its bundle is
// loaded once for a page, and its exports, `chartLibrary`, are handed to charts.js.

import { parse, View } from "vega";

export const vega = { View, parse };
export { compile } from "vega-lite";
export { expressionInterpreter } from "vega-interpreter";
export { Handler as Tooltip } from "vega-tooltip";

// The entry point of the standalone report.

import { useLibrary } from "./charts.js";
import { mountPage } from "./page.js";

useLibrary(chartLibrary);
mountPage(document.body, JSON.parse(document.getElementById("scene").textContent));

const unfold = (details) => (details.open = true);
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach(unfold));
addEventListener("hashchange", () => document.querySelectorAll("details:target").forEach(unfold));

import { chromium } from "playwright-core";
import { findProgram } from "../support/programs.ts";

/** With these, Chromium draws its own toolbar in further processes, and renews more than it must for each document. */
const COSTLY =
  "InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton,SpareRendererForSitePerProcess,RenderDocument";

/** Our list of features replaces Playwright's, so it repeats those that would swallow a click or use the network. */
const DISTURBING =
  "PaintHolding,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled";

const FLAGS = [
  "--disable-background-networking",
  "--host-resolver-rules=MAP * ~NOTFOUND",
  // Chromium would emulate a GPU at great cost.
  "--disable-gpu",
  "--disable-software-rasterizer",
  `--disable-features=${COSTLY},${DISTURBING}`,
];

export const launchChromium = () => chromium.launch({ executablePath: findProgram("chromium"), args: FLAGS });

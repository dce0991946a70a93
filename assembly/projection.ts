export { biohash } from "./projection/biohashing";
export { biophasor, describePanels } from "./projection/biophasor";
export { prepareVectors } from "./projection/estimate";

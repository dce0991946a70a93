// Exported only so that they stay functions: inlined into their callers, their loops run out of registers.
export { definingPhase } from "./projection/arctangent";
export { biohash } from "./projection/biohashing";
export { biophasor, describePanels, multiplyFactors } from "./projection/biophasor";
export { prepareVectors } from "./projection/estimate";

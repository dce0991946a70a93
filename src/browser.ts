export { evaluate } from "./evaluation/evaluate.ts";
export * from "./portable.ts";

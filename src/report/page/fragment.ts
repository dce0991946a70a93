export { answerHtml } from "./document.ts";

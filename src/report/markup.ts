/** HTML and SVG from templates in which every interpolated value is text, unless it is markup already. */
import { remembered } from "../core/remembered.ts";
import { plain } from "./text.ts";

export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (typeof content === "number") return String(content);
  if (content === false || content === undefined) return "";
  return plain(content).replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

const unindented = remembered((parts: TemplateStringsArray) => parts.map((part) => part.replace(/\n\s+/g, "\n")));

/** Attributes must be in double quotes. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(unindented(parts).reduce((source, part, index) => source + part + sourceOf(values[index]), ""));
}

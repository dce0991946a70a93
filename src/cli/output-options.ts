/** The flags that say what becomes of results. */
import type { Command } from "commander";
import { InvalidArgumentError, Option } from "commander";
import type { FigureFormat } from "../report/writing/figure-formats.ts";
import type { OutputOptions } from "../report/writing/write-outputs.ts";

const FORMATS: FigureFormat[] = ["svg", "pdf", "png"];

function figureFormats(text: string, earlier: FigureFormat[] = []): FigureFormat[] {
  const asked = text.split(",").map((name) => {
    const format = FORMATS.find((each) => each === name.trim().toLowerCase());
    if (!format) throw new InvalidArgumentError("Give pdf, png or pdf,png.");
    return format;
  });
  return [...earlier, ...asked];
}

export const figuresOption = (): Option =>
  new Option("--figures <formats>", "also write each figure as pdf, png or pdf,png").argParser(figureFormats);

export const detailsOption = (): Option =>
  new Option("--details", "print every table, and write the tables and figures of every result");

export interface ResultFlags extends OutputOptions {
  readonly out?: string;
  readonly json?: boolean;
  readonly require?: string[];
}

export const repeatable = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export function addResultOptions(command: Command): Command {
  return command
    .optionsGroup("Results:")
    .option("--out <folder>", "for report.html, results.json, tables and figures (default: ./btpeval-results)")
    .addOption(detailsOption())
    .option("--json", "print results.json instead of tables, and write files only with --out")
    .addOption(figuresOption())
    .option("--require <condition>", "exit 1 unless every result meets it, such as 'A6<0.05'; repeatable", repeatable)
    .optionsGroup("Options:");
}

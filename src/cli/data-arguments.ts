import type { Command } from "commander";
import { InputError } from "../core/errors.ts";
import { addReadingOptions } from "./reading-options.ts";
import { addStudyOptions } from "./study-options.ts";

/** For a command that runs a study on the user's data. */
export function addDataArguments(command: Command): Command {
  command
    .argument("[data...]", "each an image folder or a feature file")
    .option("--config <file>", "a YAML file with `data` and any of these options; flags override it");
  return addReadingOptions(addStudyOptions(command));
}

/** The data sets' paths, with the command's flags completed from any --config. */
export async function dataPaths(given: string[], command: Command): Promise<string[]> {
  const { config } = command.opts();
  const configured = config === undefined ? [] : await (await import("./config.ts")).applyConfig(command, config);
  if (given.length + configured.length === 0) {
    throw new InputError('There is no data. Name an image folder or a feature file, or try "btpeval demo".');
  }
  return given.length > 0 ? given : configured;
}

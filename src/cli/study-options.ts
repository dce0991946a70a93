/** The flags that describe a study, shared by evaluate, demo, design and submit. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { InputError } from "../core/errors.ts";
import { parseShare } from "../core/wording.ts";
import type { LoadOptions } from "../data/loading/load-options.ts";
import { splitSpecs } from "../schemes/specs.ts";
import {
  COUNTS,
  DEFAULT_LISTEN,
  DEFAULT_MAX_FRR,
  DEFAULT_SCHEMES,
  DISTANCES,
  flagOf,
  KEY_HOLDERS,
  NORMALIZATIONS,
} from "../study/setup/counts.ts";
import type { SettingOptions } from "../study/setup/settings.ts";
import { addResultOptions, type ResultFlags, repeatable } from "./output-options.ts";
import { addReadingOptions, parseCount } from "./reading-options.ts";

export interface StudyFlags extends SettingOptions, LoadOptions, ResultFlags {
  readonly scheme?: string[];
  /** Each as NAME=VALUE,VALUE. */
  readonly vary?: string[];
  readonly scores?: boolean;
  readonly train?: string;
  readonly pairs?: string;
  readonly shard?: string;
}

function integer(text: string): number {
  if (!/^\s*\d+\s*$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

export function share(text: string): number {
  if (Number.isNaN(parseShare(text))) throw new InvalidArgumentError("Give a share, such as 0.05 or 5%.");
  return parseShare(text);
}

const integers = (text: string, earlier: number[] = []): number[] => [...earlier, ...text.split(",").map(integer)];

function schemes(text: string, earlier: string[] = []): string[] {
  const specs = splitSpecs(text);
  if (specs.length === 0) throw new InvalidArgumentError("Name a scheme.");
  return [...earlier, ...specs];
}

function variations(text: string, earlier: string[] = []): string[] {
  const option = /^\w+=(?=[^,:=\s]+(,[^,:=\s]+)*$)/.exec(text)?.[0];
  if (!option) throw new InvalidArgumentError("Give an option and its values, such as q=4,8,16.");
  if (earlier.some((other) => other.startsWith(option)))
    throw new InvalidArgumentError("List an option's values once.");
  return [...earlier, text];
}

export const scoresOption = (): Option =>
  new Option("--scores", "also write every distance, for other tools").helpGroup("Results:");

export function addStudyOptions(command: Command): Command {
  command
    .optionsGroup("The study:")
    .option(
      "--scheme <schemes>",
      `names (iom-grp:q=32), ./module.ts or 'exec:COMMAND' (default: ${DEFAULT_SCHEMES})`,
      schemes,
    )
    .option(
      "--vary <option=values>",
      "a result for each value of a scheme's option, normalize or enrol, such as q=4,8; repeatable",
      variations,
    )
    .option("--bits <lengths>", "code lengths (default: those of 32,64,128,256,512 that the features allow)", integers)
    .option("--metrics <names>", "paper, all, or a list such as A1,A6 (default: all)", repeatable)
    .option("--threshold <rule>", "eer, far=0.001, stolen-far=0.001, frr=0.05 or a distance (default: eer)")
    .addOption(
      new Option("--keys <holder>", "who holds the keys (default: token, carried by each person)").choices(KEY_HOLDERS),
    )
    .addOption(new Option("--normalize <method>", "applied before protection (default: none)").choices(NORMALIZATIONS))
    .option("--train <data>", "data to fit center, zscore and trained schemes on (default: a fifth of the subjects)")
    .option("--pairs <list>", "also give the accuracy on these pairs: fvc, all, or a file with two samples a line")
    .option("--max-frr <share>", `the FRR at which advice compares schemes (default: ${DEFAULT_MAX_FRR})`, share)
    .option(
      "--distance <matcher>",
      `without protection: ${DISTANCES.join(", ")}, ./matcher.mjs or 'exec:COMMAND' (default: euclidean; hamming for iris codes)`,
    );
  for (const [name, count] of Object.entries(COUNTS)) {
    command.option(`${flagOf(name)} <n>`, `${count.description} (default: ${count.default})`, integer);
  }
  command
    .option("--listen <q8,q9>", `codes that A8 and A9 overhear (default: ${DEFAULT_LISTEN})`, integers)
    .option("--workers <n>", "threads (default: one for each core)", parseCount);
  return addResultOptions(command).addOption(scoresOption());
}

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

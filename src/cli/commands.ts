/** Every command. Each declares its flags and loads its work with `import()`, so that --help stays quick. */
import type { Command } from "commander";
import { registerCheck } from "./check.ts";
import { registerDesign } from "./design.ts";
import { registerFeatures } from "./features.ts";
import { registerInspect } from "./inspect.ts";
import { addResultOptions, detailsOption, figuresOption } from "./output-options.ts";
import { registerSchemes } from "./schemes.ts";
import { registerScores } from "./scores.ts";
import { addDataArguments, addStudyOptions, dataPaths, type StudyFlags, scoresOption } from "./study-options.ts";
import { registerResubmit, registerSubmit } from "./submit.ts";

/** Longer codes would double the wait. */
const DEMO_BITS: readonly number[] = [32, 64, 128, 256];
const DEMO = "run the whole study on generated fingerprints";

function registerDemo(program: Command): void {
  const command = program
    .command("demo")
    .summary(DEMO)
    .description(`${DEMO}, with --bits ${DEMO_BITS} unless you choose schemes or metrics`);
  addStudyOptions(command)
    .option("--no-cache", "keep no finished tasks on disk")
    .action(async (flags: StudyFlags) => {
      const { loadDemo, runStudy } = await import("./run-study.ts");
      const bits = flags.scheme || flags.metrics ? undefined : DEMO_BITS;
      await runStudy({ bits, ...flags }, () => loadDemo(flags));
    });
}

function registerEvaluate(program: Command): void {
  const command = program
    .command("evaluate")
    .description("measure schemes' accuracy, irreversibility and unlinkability on your data");
  addDataArguments(command)
    .option("--shard <i/n>", "run part i of n and write it into --out, for merge")
    .action(async (given: string[]) => {
      const paths = await dataPaths(given, command);
      (await import("../study/running/thread-runner.ts")).startThreadsEarly(command.opts().workers);
      const { loadDatasets, runStudy } = await import("./run-study.ts");
      await runStudy(command.opts(), () => loadDatasets(paths, command.opts()));
    });
}

function registerMerge(program: Command): void {
  const command = program
    .command("merge")
    .description("join the outputs of evaluate --shard into the results of one run")
    .argument("<shards...>", "the folders, or the files, that the shards were written to");
  addResultOptions(command).addOption(scoresOption());
  command.action(async (places: string[], flags: StudyFlags) => (await import("./run-study.ts")).merge(places, flags));
}

function registerReport(program: Command): void {
  program
    .command("report")
    .description("draw the report, tables and figures again from saved results, with no computing")
    .argument("<results>", "a results.json, or the folder that holds it")
    .option("--out <folder>", "where to write (default: beside a results.json, else ./btpeval-results)")
    .addOption(detailsOption())
    .addOption(figuresOption())
    .action(async (path, flags) => (await import("./deliver.ts")).deliverAgain(path, flags));
}

export const COMMANDS: ((program: Command) => void)[] = [
  registerDemo,
  registerEvaluate,
  registerDesign,
  registerInspect,
  registerFeatures,
  registerScores,
  registerReport,
  registerSchemes,
  registerCheck,
  registerMerge,
  registerSubmit,
  registerResubmit,
];

import { type Command, Option } from "commander";
import type { LoadOptions } from "../data/loading/load-options.ts";
import { paragraph } from "../report/formats/columns.ts";
import type { AnyScheme } from "../schemes/contract.ts";
import type { CheckReport } from "../schemes/user/check/check.ts";
import type { Cost } from "../schemes/user/check/cost.ts";
import { addReadingOptions, parseCount } from "./reading-options.ts";

interface Flags extends LoadOptions {
  readonly data?: string;
  readonly featureLength?: number;
  readonly bits?: number;
  readonly json?: boolean;
}

const MARKS = { passed: "ok", failed: "FAILED", noted: "note", skipped: "skipped" };

const figure = (value: number): number => Number(value.toPrecision(2));

function time(seconds: number): string {
  if (seconds < 1e-3) return `${figure(seconds * 1e6)} µs`;
  return seconds < 1 ? `${figure(seconds * 1e3)} ms` : `${figure(seconds)} s`;
}

function describeCost({ enrolSeconds, verifySeconds, keySeconds, templateBits }: Cost): string {
  // The difference of two timings says nothing when it is small beside them.
  const key = keySeconds > enrolSeconds / 4 ? `, and a new key ${time(keySeconds)} more` : "";
  const size = `A template takes ${Math.ceil(templateBits / 8).toLocaleString("en")} bytes.`;
  return `Enrolling one sample takes ${time(enrolSeconds)}, verifying one ${time(verifySeconds)}${key}. ${size}`;
}

function describe({ scheme, featureLength, passed, checks, cost }: CheckReport, arePoints: boolean): string {
  const width = Math.max(60, process.stdout.columns ?? 1000);
  const samples = arePoints ? "sets of points" : `${featureLength} features`;
  const lines = [
    ...paragraph(`${scheme}, on ${samples}`, width),
    ...checks.flatMap(({ title, status, detail }) =>
      paragraph(detail ? `${title}: ${detail}` : title, width, `  ${MARKS[status].padEnd(9)}`),
    ),
    ...(cost ? paragraph(describeCost(cost), width) : []),
    passed ? 'It keeps the contract. "btpeval evaluate" measures how safe it is.' : "It does not keep the contract.",
  ];
  return lines.join("\n");
}

async function check(spec: string, { data, featureLength, bits, json, ...reading }: Flags): Promise<void> {
  const { loadScheme } = await import("../schemes/plugins/load-scheme.ts");
  const { checkScheme } = await import("../schemes/user/check/check.ts");
  const load = async (path: string) => (await import("../data/loading/load-dataset.ts")).loadTraining(path, reading);
  const training = data === undefined ? undefined : await load(data);
  const loaded: AnyScheme[] = [];
  try {
    while (loaded.length < 2) loaded.push(await loadScheme(spec));
    const report = await checkScheme(loaded[0], { ...training, featureLength, bits, twin: loaded[1] });
    const arePoints = training?.sampleSpace?.kind === "points";
    process.stdout.write(`${json ? JSON.stringify(report, null, 2) : describe(report, arePoints)}\n`);
    if (!report.passed) process.exitCode = 1;
  } finally {
    await Promise.all(loaded.map((scheme) => scheme.close?.()));
  }
}

export function registerCheck(program: Command): void {
  const featureLength = new Option("--feature-length <n>", "of the made-up samples (default: 512)");
  const command = program
    .command("check")
    .description("test whether a scheme keeps the contract; exit 1 when it does not")
    .argument("<scheme>", "a name with any options, a module's path, or exec:COMMAND")
    .option("--data <path>", "fit and try it on this data set instead of made-up samples")
    .addOption(featureLength.argParser(parseCount).conflicts("data"))
    .option("--bits <n>", "the code length (default: the longest that evaluate would try)", parseCount)
    .option("--json", "print the checks as JSON");
  addReadingOptions(command).action(check);
}

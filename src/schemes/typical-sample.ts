import type { Matrix } from "../core/matrix.ts";
import { typicalSample } from "../inference/person.ts";
import type { Invert, Inverter, Keyed, StolenRecord } from "./contract.ts";

const sameRecords = (a: readonly StolenRecord[], b: readonly StolenRecord[]): boolean =>
  a.length === b.length && a.every(({ keyed, code }, i) => keyed === b[i].keyed && code === b[i].code);

/**
 * An inverter that draws nothing at random, and a second one that aims its answer at the person's other samples,
 * which is what a re-keyed account holds. The two share the work on the latest records.
 */
export function withTypicalSample<K extends Keyed>(inverter: Inverter<K>): Inverter<K>[] {
  let latest: { population: Matrix; records: readonly StolenRecord[]; answer: ReturnType<Invert> } | undefined;
  const prepare: Inverter<K>["prepare"] = (context) => {
    const invert = inverter.prepare(context);
    return (records, random) => {
      if (latest?.population !== context.population || !sameRecords(latest.records, records)) {
        latest = { population: context.population, records: [...records], answer: invert(records, random) };
      }
      return latest.answer;
    };
  };
  return [
    { name: inverter.name, prepare },
    {
      name: `${inverter.name}, as a typical sample`,
      prepare(context) {
        const [invert, typical] = [prepare(context), typicalSample(context.population)];
        return async (records, random) => typical(await invert(records, random));
      },
    },
  ];
}

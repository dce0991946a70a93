/** A designed scheme: fitted stages, then BioHashing's keyed projection and signs, then a decision. */
import { type Code, type Codes, codeRange, createCodes } from "../../core/codes.ts";
import { InputError } from "../../core/errors.ts";
import { type Matrix, matrixOfRows, meanRow } from "../../core/matrix.ts";
import { oneRow, stackRows } from "../../maths/inference/algebra.ts";
import { LANES, packVectors, unpackVectors, type Vectors } from "../../maths/kernels/linear.ts";
import { projectionBits } from "../../maths/kernels/projection.ts";
import { orthonormalVectors } from "../../maths/random/basis.ts";
import type { Key, RandomStream } from "../../maths/random/stream.ts";
import { type BuiltInScheme, builtIn, checkedRow } from "../built-in/define.ts";
import type { BasisKeyed } from "../built-in/expanded-keys.ts";
import type { CodeSpace, Lengths } from "../contract.ts";
import { bitSpace } from "../spaces.ts";
import { applyStages, fitCentring, lengthAfter } from "../stages/stage.ts";
import { type Blueprint, parseBlueprint, revisionOf, sampleDigest } from "./file.ts";
import { designedInverters } from "./inverter.ts";
import { refusalFor } from "./refusal.ts";

export interface DesignedScheme extends BuiltInScheme {
  /** The template of one sample, or of a list of one person's. It throws if the scheme refuses any of them. */
  enrol(samples: ArrayLike<number> | readonly ArrayLike<number>[], key: Key): Code;
  /** True for the template's owner. False for anyone else, and for a sample that the scheme refuses. */
  verify(template: ArrayLike<number>, sample: ArrayLike<number>, key: Key): boolean;
  /** Why the scheme refuses a sample, if it does. */
  refusalOf(sample: ArrayLike<number>): string | undefined;
}

/** The key's vectors, as BioHashing draws them. A code longer than the sample takes further bases from the stream. */
export function keyedVectors(random: RandomStream, count: number, length: number): Vectors {
  const bases: Vectors[] = [];
  for (let left = count; left > 0; left -= length) {
    bases.push(orthonormalVectors(random, Math.min(left, length), length));
  }
  if (bases.length === 1) return bases[0];
  if (length % LANES !== 0) return packVectors(stackRows(bases.map(unpackVectors)));
  // Each basis fills whole panels, so they lie end to end.
  const panels = new Float32Array(bases.reduce((size, basis) => size + basis.panels.length, 0));
  for (const [k, basis] of bases.entries()) panels.set(basis.panels, k * bases[0].panels.length);
  return { ...bases[0], count, panels };
}

/** The vectors whose projections' signs are the bits: <x, V_i> reaches the mean when <x, V_i - mean V> reaches 0. */
export function vectorsToSign(quantiser: Blueprint["quantiser"], vectors: Vectors): Vectors {
  if (quantiser === "zero") return vectors;
  const rows = unpackVectors(vectors);
  return packVectors(applyStages([fitCentring(rows, "center"), { kind: "l2" }], rows));
}

/** In a study, where attackers may send anything, a refused sample's code is all ones. That code matches nothing. */
const ALL_ONES = -1;

function spaceOf({ name, bits, mostDiffering }: Blueprint, length: number): CodeSpace {
  if (length !== bits) throw new InputError(`${name} makes codes of ${bits} bits, not ${length}. Use its own codes.`);
  const space = bitSpace(bits);
  const refused = createCodes("bits", 1, bits);
  refused.data.fill(ALL_ONES);
  function distances(references: Codes, attempts: Codes, pairing?: Int32Array): Float64Array {
    const stored = space.distances(refused, references);
    const shown = space.distances(refused, attempts);
    return space.distances(references, attempts, pairing).map((distance, i) => {
      if (stored[pairing?.[i] ?? 0] === 0 || shown[i] === 0) return 1;
      if (mostDiffering === undefined) return distance;
      // 0 for yes and 1 for no, so that there is no distance to climb and no threshold to set too lax.
      return Math.round(distance * bits) <= mostDiffering ? 0 : 1;
    });
  }
  return { ...space, hamming: mostDiffering === undefined, distances };
}

/** From the text of a scheme.json. `spec` is how a worker thread finds it again: its path, or else the text itself. */
export function designedScheme(text: string, spec: string = text): DesignedScheme {
  const blueprint = parseBlueprint(text);
  const { name, featureLength, stages, bits, quantiser } = blueprint;
  const fittedOn = new Set(blueprint.fittedOn);
  const inverters = designedInverters(stages);
  const refusal = refusalFor(blueprint);

  function lengths(given: number): Lengths {
    if (given === featureLength) return { fixed: bits };
    const cause = `${name} was fitted on samples of ${featureLength} features, and these have ${given}`;
    throw new InputError(`${cause}. Design a scheme for this data.`);
  }

  const scheme = builtIn<never, BasisKeyed>({
    name,
    description: "Fitted stages, then the signs of projections on the key's orthonormal vectors.",
    options: {},
    prefixCodes: false,
    lengths,
    space: (length) => spaceOf(blueprint, length),
    keyed(random): BasisKeyed {
      const vectors = vectorsToSign(quantiser, keyedVectors(random, bits, stages.reduce(lengthAfter, featureLength)));
      function protect(rows: Matrix): Codes {
        const staged = applyStages(stages, rows);
        const codes = projectionBits(staged, vectors, 0);
        for (const [i, cause] of refusal(rows, staged).entries()) {
          if (cause) codeRange(codes, i, i + 1).data.fill(ALL_ONES);
        }
        return codes;
      }
      return { vectors, protect };
    },
    inverters: () => inverters,
  })();
  const { protect: codeOf, distance } = scheme;

  function refusalOf(sample: ArrayLike<number>): string | undefined {
    const row = oneRow(checkedRow(sample));
    lengths(row.columns);
    return refusal(row, applyStages(stages, row))[0];
  }

  function accepted(sample: ArrayLike<number>): ArrayLike<number> {
    const cause = refusalOf(sample);
    if (!cause) return sample;
    throw new InputError(
      `${name} refuses this sample: ${cause}. Capture it again, or check how its features are made.`,
    );
  }

  const methods: Omit<DesignedScheme, "name" | "configure" | "distance"> = {
    spec,
    revision: revisionOf(text),
    // An iris code's mask follows its bits, and took no part.
    wasFittedOn: (sample) => fittedOn.has(sampleDigest(sample.subarray(0, featureLength))),
    refusalOf,
    protect: (sample, key) => codeOf(accepted(sample), key),
    enrol(samples, key): Code {
      const list = (typeof samples[0] === "object" ? samples : [samples]) as readonly ArrayLike<number>[];
      const rows = matrixOfRows(list.map(accepted));
      return codeOf(accepted(meanRow(rows)), key);
    },
    verify(template, sample, key): boolean {
      if (blueprint.mostDiffering !== undefined) return distance(template, codeOf(sample, key)) === 0;
      throw new InputError(`${name} has no threshold, so it cannot say yes or no. Give its file a "mostDiffering".`);
    },
  };
  return Object.assign(scheme, methods);
}

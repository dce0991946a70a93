import type { Attack } from "./attack.ts";
import { bruteForce } from "./brute-force.ts";
import { informedGuess } from "./informed-guess.ts";
import { listening } from "./listening.ts";
import { meanGuess } from "./mean-guess.ts";
import { revokedCode } from "./revoked-code.ts";
import { stolenBiometric } from "./stolen-biometric.ts";
import { stolenToken } from "./stolen-token.ts";
import { worstCase } from "./worst-case.ts";

/** `listen` holds how many codes A8 and A9 overhear. */
export function builtInAttacks(listen: readonly number[]): Attack[] {
  return [
    bruteForce,
    stolenToken,
    stolenBiometric,
    worstCase,
    listening("A8", listen[0]),
    listening("A9", listen[1]),
    informedGuess,
    meanGuess,
    revokedCode,
  ];
}

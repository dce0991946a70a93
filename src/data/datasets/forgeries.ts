// A forgery is filed under the person whom it imitates, but it is not that person's sample.

import { InputError } from "../../core/errors.ts";
import { selectRows } from "../../core/matrix.ts";
import { firstFew, quoted } from "../../core/problems.ts";
import { counted } from "../../core/wording.ts";
import { handleOf, type TextColumn } from "../tables/columns.ts";
import { countRangeOf } from "./grouping.ts";
import { answerIn, FORGED, GENUINE_NAME, lastName, plainName, wordsOf } from "./names.ts";
import { knownAt, placeOfRow, type Samples, withWarning } from "./samples.ts";

export const FORGERY = "a forgery";

const FORGED_WORD = new RegExp(`^(${FORGED})$`);
const FORGED_TITLE = new RegExp(`^(is|y)?(${FORGED})`);
const GENUINE_TITLE = new RegExp(`^(is|y)?(${GENUINE_NAME})`);

/** A word that all of them have, as in forgery_study/, marks none. */
export function namedAsForged(texts: readonly string[]): boolean[] {
  const counts = texts.map((text) =>
    /forg|fake|spoof/i.test(text) ? wordsOf(text).filter((word) => FORGED_WORD.test(word)).length : 0,
  );
  const { fewest } = countRangeOf(counts);
  return counts.map((count) => count > fewest);
}

/** From a title such as "forged" or "is_genuine" above yes and no, or from words such as "forgery" in the values. */
function forgedIn(column: TextColumn): boolean[] {
  const { title, name = "", role, texts } = column;
  const plain = role === "other" ? plainName(lastName(name)) : "";
  const yesIsForged = FORGED_TITLE.test(plain);
  const byWords = namedAsForged(texts);
  if (byWords.includes(true) || !(yesIsForged || GENUINE_TITLE.test(plain))) return byWords;
  const answers = texts.map(answerIn);
  if (!answers.includes(undefined)) return answers.map((answer) => answer === yesIsForged);
  throw new InputError(
    `${title} holds ${firstFew([...new Set(texts)].map(quoted))}, where forgeries are marked by 1 and 0. Correct it, or give --ignore-columns ${handleOf(column)} to use every sample.`,
  );
}

/** Where all the samples are marked, it is the forgeries that are under study. */
export function withoutForgeries(samples: Samples, columns: readonly TextColumn[]): Samples {
  const marks = columns.filter(({ width }) => width === 0).map((column) => ({ column, forged: forgedIn(column) }));
  const mark = marks.find(({ forged }) => forged.includes(true) && forged.includes(false));
  if (!mark) return samples;
  const { features } = samples;
  const rows = [...mark.forged.keys()].filter((row) => !mark.forged[row]);
  const message = `Left out ${counted(features.rows - rows.length, "sample")} that ${mark.column.title} marks as forged. Impostors are other subjects, so the figures say nothing of skilled forgers.`;
  return {
    ...knownAt(withWarning(samples, "forgeries", message), rows),
    features: selectRows(features, rows),
    sourceRows: rows,
    placeOfRow: (row) => placeOfRow(samples, rows[row]),
  };
}

/** What people call scores, and the labels of comparisons. */
import { lastName, plainName } from "../datasets/names.ts";
import { type Cell, labelOf } from "./cells.ts";

export const SCORE =
  /^(match(ing)?|comparison|cos(ine)?)?(score|sim|similarit(y|ie)|dissimilarity|dist|distance|llr|value)s?(mat(rix)?)?$/;
export const TRUTH = /^(label|class|(target)?type|kind|y|ytrue|truth|groundtruth|actual|gt|key)s?$/;
export const GENUINE_WORDS =
  /^(is)?(genuine|gen|mated?|match(ed|ing)?|target|tar|tgt|same|client|positive|pos|intra|authentic)s?(scores?)?$/;
export const IMPOSTOR_WORDS =
  /^(is)?(impost[oe]r|imp|(non|not?|un|mis)(mated?|match(ed|ing)?|target)|non|diff|different|negative|neg|inter)s?(scores?)?$/;
/** As in bob's probe_subject_id and bio_ref_subject_id. */
export const SUBJECT = /(subject|person|speaker|identity|user)(id)?[12ab]?$|^(claimed|real)id$/;

type Titled = { readonly name?: string };

export const isNamed = ({ name = "" }: Titled, ...patterns: RegExp[]): boolean =>
  patterns.some((pattern) => pattern.test(plainName(lastName(name))));

export const hasLabelTitle = (column: Titled): boolean => isNamed(column, TRUTH, GENUINE_WORDS, IMPOSTOR_WORDS);

export const isScoreTitle = (name: string): boolean => isNamed({ name }, SCORE) || hasLabelTitle({ name });

export const isYesOrNo = (label: string): boolean => /^([-+]?1|0|true|false|yes|no|[tfyn])$/i.test(label);

/** True for genuine, false for impostor. `inverted` is for a column such as "is_impostor". */
export function meaningOf(label: string, inverted = false): boolean | undefined {
  if (isYesOrNo(label)) return /^[+1ty]/i.test(label) !== inverted;
  const word = plainName(label);
  if (GENUINE_WORDS.test(word) || word === "g") return true;
  return IMPOSTOR_WORDS.test(word) || word === "i" ? false : undefined;
}

export const areLabels = (cells: readonly Cell[]): boolean =>
  cells.length > 0 && cells.every((cell) => meaningOf(labelOf(cell)) !== undefined);

export const areBothLabels = (labels: readonly string[]): boolean =>
  areLabels(labels) && new Set(labels.map((label) => meaningOf(label))).size === 2;

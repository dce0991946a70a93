/** Any text as LaTeX that prints it, whatever the engine and the font encoding. */
import { plain } from "../text.ts";

const COMMANDS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  '"': "''",
  "`": "{`}",
  // After a row's \\ these two would be read as its options.
  "[": "{[}",
  "*": "{*}",
  "“": "``",
  "”": "''",
  "’": "'",
  "–": "--",
  "—": "---",
  "…": "\\ldots{}",
  "′": "$'$",
  "→": "$\\rightarrow$",
  "−": "$-$",
  "×": "$\\times$",
  "±": "$\\pm$",
  "≤": "$\\leq$",
  "≥": "$\\geq$",
};

/** Latin letters whose accents exist in every font encoding: all but the ogonek. */
const isLatin = (letter: string): boolean =>
  /[ßÆæØøŒœŁłı]/.test(letter) || (letter < "\u0180" && /^[a-z][\u0300-\u0327]$/i.test(letter.normalize("NFD")));

function commandFor(letter: string): string {
  if (letter in COMMANDS) return COMMANDS[letter];
  if (/[#$%&_{}]/.test(letter)) return `\\${letter}`;
  if (letter <= "~" || isLatin(letter)) return letter;
  // pdfLaTeX stops at a character it has no glyph for; XeLaTeX and LuaLaTeX, which define \Umathchar, do not.
  const code = letter.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return `{\\ifdefined\\Umathchar{}${letter}\\else(U+${code})\\fi}`;
}

export const latexText = (text: string): string =>
  plain(text)
    .normalize()
    .replace(/-(?=-)|[^-a-zA-Z\d .,]/gu, (letter) => (letter === "-" ? "-{}" : commandFor(letter)));

/** For text of our own that holds numbers: real minus signs and powers of ten. */
export const latexNumbers = (text: string): string =>
  latexText(text)
    .replace(/(\d)e\+?(-?\d+)/g, (_, digit, power) => `${digit}{$\\cdot10^{${power}}$}`)
    .replace(/(?<!\^\{)-(?=\d)/g, () => "{$-$}");

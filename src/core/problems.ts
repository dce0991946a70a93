/** Messages about a bad file, and text from one made fit for a message. */
import { InputError, isInputError, messageOf } from "./errors.ts";

/** Readers see only bytes, so their errors give the cause and the remedy; `inFile` adds the file's name. */
class FileError extends InputError {}

export function damaged(format: string, cause: string): InputError {
  return new InputError(`is damaged or not ${format} (${oneLine(cause)}). Copy or save it again.`);
}

/** For calls into a decoder, whose every failure means that the bytes are bad. */
export function asDamage(format: string, error: unknown): InputError {
  if (isInputError(error)) return error;
  const isPastTheEnd = error instanceof RangeError && error.message.includes("DataView");
  return damaged(format, isPastTheEnd ? "a part of it lies past its end" : messageOf(error));
}

export const decoding = <T>(format: string, decode: () => Promise<T>): Promise<T> =>
  decode().catch((error) => Promise.reject(asDamage(format, error)));

/** Puts the file's name before an InputError, unless it names a file already. */
export function naming(file: string, error: unknown): unknown {
  if (!isInputError(error) || error instanceof FileError) return error;
  return new FileError(error.message.startsWith(file) ? error.message : `${file}: ${error.message}`);
}

export async function inFile<T>(file: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw naming(file, error);
  }
}

/** Text from a file, made short and harmless to a terminal. */
export function oneLine(text: string, length = 120): string {
  const shown = text.length > length ? `${text.slice(0, length)}...` : text;
  return shown.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, " ");
}

export const quoted = (text: string): string => `"${oneLine(text, 60)}"`;

/** "a, b, c and 7 more". */
export function firstFew(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

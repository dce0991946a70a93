/** Something the user can put right. The message is one line: what is wrong, where, and the remedy. */
export class InputError extends Error {
  override readonly name: string = "InputError";
}

/** Also recognises an InputError that was rebuilt on this side of a worker boundary. */
export function isInputError(error: unknown): error is InputError {
  return typeof error === "object" && error !== null && "name" in error && error.name === "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

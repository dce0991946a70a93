const LONGEST = 60;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)$/i;

export type Namer = (name: string) => string;

/** Turns users' names into parts of paths: harmless on every system, and different for different names. */
export function fileNamer(): Namer {
  const given = new Map<string, string>();
  const taken = new Set<string>();
  return (name: string): string => {
    const known = given.get(name);
    if (known) return known;
    let short = [...name.normalize().replace(/[^\p{L}\p{N}_]+/gu, "-")].slice(-LONGEST);
    while (new TextEncoder().encode(short.join("")).length > LONGEST) short = short.slice(1);
    const base = short.join("").replace(/^-|-$/g, "") || "unnamed";
    let part = base;
    for (let copy = 2; taken.has(part.toLowerCase()) || RESERVED_ON_WINDOWS.test(part); copy++)
      part = `${base}-${copy}`;
    taken.add(part.toLowerCase());
    given.set(name, part);
    return part;
  };
}

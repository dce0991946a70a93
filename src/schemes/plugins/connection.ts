/** The conversation with one program, as docs/protocol.md defines it. */
import { quoted } from "../../core/problems.ts";
import type { AnyScheme, Shape } from "../contract.ts";
import type { Declaration } from "../user/declaration.ts";
import { breaking } from "../user/failures.ts";
import type { Program } from "./program.ts";
import { CallEncoder, encodeProtect, type Request, rowBytes, WIDTHS, type WireMatrix } from "./wire.ts";

const GREETING = "BTPEVAL ";
const LONGEST_GREETING = 2 ** 20;
const REPLY_START = "CODE";
const REPLY_END = "DONE";

type SchemeFields = Pick<AnyScheme, "options" | "takesAnySample" | "prefixCodes" | "secretMatcher">;

export interface Greeting extends Partial<Declaration>, SchemeFields {
  readonly protocol: 1 | 2;
  /** It makes codes of the length asked for. Otherwise it sets its own. */
  readonly takesLength?: boolean;
  readonly nominalBits?: number;
  /** The requests that it answers. */
  readonly calls: readonly string[];
  /** The name of its inverter. */
  readonly inverter?: string;
  /** Files whose change makes it another scheme. */
  readonly sources?: readonly string[];
}

/** The shape that a reply must have. */
export interface Due {
  readonly rows: number;
  /** A number, or the most that it may choose. */
  readonly columns: number | { readonly most: number };
  readonly remedy: string;
}

/** Fails at the first wrong byte, since more may never come. */
async function expect(program: Program, marker: string): Promise<void> {
  for (let count = 0; count < marker.length; ) {
    const bytes = await program.peek(count + 1);
    count = bytes.length;
    if (marker.startsWith(bytes.toString("latin1", 0, marker.length))) continue;
    const cause = `printed stray text, ${quoted(bytes.toString("utf8", 0, 200).trim())}, where "${marker.trim()}" was due`;
    await program.fail(`${cause}. Print to standard error; standard output is for docs/protocol.md's messages.`);
  }
}

function parsed(json: string): Partial<Greeting> | undefined {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

async function readGreeting(program: Program): Promise<Greeting> {
  await expect(program, GREETING);
  let bytes = await program.peek(1);
  while (!bytes.includes("\n") && bytes.length < LONGEST_GREETING) bytes = await program.peek(bytes.length + 1);
  const line = (await program.take(bytes.indexOf("\n") + 1)).toString().trim();
  const [, version, json] = /^BTPEVAL ([12]) \s*(\{.*)$/s.exec(line) ?? [];
  const fields = parsed(json);
  if (!fields) {
    const remedy = `Follow "${GREETING}1 " or "${GREETING}2 " with a JSON object and a newline.`;
    return program.fail(`greeted with ${quoted(line)}. ${remedy}`);
  }
  if (version === "1") return { ...fields, protocol: 1, calls: ["protect"], takesAnySample: false };
  return { ...fields, protocol: 2, calls: [fields.calls ?? "protect"].flat() };
}

async function readReply(program: Program, due: Due): Promise<WireMatrix> {
  await expect(program, REPLY_START);
  const header = await program.take(REPLY_START.length + 12);
  const [rows, columns, width] = [4, 8, 12].map((offset) => header.readUInt32LE(offset));
  if (!WIDTHS.includes(width)) await program.fail(`sent values of ${width} bits. Send one of ${WIDTHS.join(", ")}.`);
  const [least, most] = typeof due.columns === "number" ? [due.columns, due.columns] : [1, due.columns.most];
  if (rows !== due.rows || columns < least || columns > most) {
    const shape = `${due.rows} x ${least === most ? most : `1 to ${most}`}`;
    const cause = `returned the wrong shape: ${rows} x ${columns} where ${shape} was due`;
    throw breaking("length", await program.fail(`${cause}. ${due.remedy}`).catch((error) => error));
  }
  const size = rows * rowBytes(columns, width);
  const body = await program.take(size + REPLY_END.length);
  if (body.toString("latin1", size) !== REPLY_END) {
    await program.fail(`did not send "${REPLY_END}" after ${size} bytes. Check the values' type, and for stray text.`);
  }
  const bytes = new Uint8Array(body.buffer, body.byteOffset, size);
  return { rows, columns, width, bytes: body.byteOffset % 8 === 0 ? bytes : bytes.slice() };
}

/** Sends a call, and gives a matrix for each that is due. After a failure, every call fails likewise until `close`. */
export type Ask = (call: string, more: Partial<Request>, ...due: Due[]) => Promise<WireMatrix[]>;

/** One process, started on demand, that answers one request at a time. */
export class Connection {
  private running?: { program: Program; greeting: Promise<Greeting>; calls: CallEncoder };
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly start: () => Program) {}

  open(): NonNullable<Connection["running"]> {
    if (this.running) return this.running;
    const program = this.start();
    this.running = { program, greeting: readGreeting(program), calls: new CallEncoder() };
    return this.running;
  }

  /** For the calls at one shape, with one set of parameters. */
  at(shape: Shape, parameters?: unknown): Ask {
    return (call, more, ...due) => this.ask({ call, shape, parameters: parameters as Uint8Array, ...more }, due);
  }

  private ask(request: Request, due: readonly Due[]): Promise<WireMatrix[]> {
    const answer = this.queue.then(async () => {
      const { program, greeting, calls } = this.open();
      program.write((await greeting).protocol === 1 ? encodeProtect(request) : calls.encode(request));
      const replies: WireMatrix[] = [];
      for (const shape of due) replies.push(await readReply(program, shape));
      return replies;
    });
    this.queue = answer;
    return answer;
  }

  async close(): Promise<void> {
    const program = this.running?.program;
    this.running = undefined;
    this.queue = Promise.resolve();
    await program?.stop();
  }
}

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { expect } from "vitest";
import { scratchFolder } from "../../support/command.ts";

// One small data set, and writers that share no code with the readers.

export const [SUBJECTS, EACH, LENGTH] = [16, 3, 12];

let state = 1;
const uniform = () => {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
};

/** Odd multiples of 1/256, which every format holds exactly. Rows are in the data set's own order. */
export const ROWS = Array.from({ length: SUBJECTS }, () => Array.from({ length: LENGTH }, uniform)).flatMap((centre) =>
  Array.from({ length: EACH }, () => centre.map((x) => (2 * Math.round((x - 0.5) * 800 + uniform() * 40) + 1) / 256)),
);
export const IDS = ROWS.map((_, i) => Math.floor(i / EACH) + 1);
export const NUMBERS = ROWS.map((_, i) => (i % EACH) + 1);
export const LABELS = IDS.map((id) => `s${id}`);
export const NAMES = ROWS[0].map((_, j) => `f${j}`);
export const transpose = (rows) => rows[0].map((_, j) => rows.map((row) => row[j]));

export function expectTheDataset(dataset) {
  expect([...dataset.features.data]).toEqual(ROWS.flat());
  expect([...dataset.offsets]).toEqual(Array.from({ length: SUBJECTS + 1 }, (_, s) => s * EACH));
  expect(dataset.warnings).toEqual([]);
}

/** The refusal must be an InputError of one line that starts with the file's name. */
export async function expectRefusal(loading, path, cause) {
  const error = await loading.then(
    () => expect.unreachable("it was read"),
    (reason) => reason,
  );
  expect(error.name, error.stack).toBe("InputError");
  expect(error.message.startsWith(path), error.message).toBe(true);
  expect(error.message).toMatch(cause);
  expect(error.message).not.toMatch(/\p{Cc}/u);
}

export function folderWith(files) {
  const folder = scratchFolder();
  for (const inner of new Set(Object.keys(files).map(dirname))) mkdirSync(join(folder, inner), { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

export const fileWith = (name, content) => join(folderWith({ [name]: content }), name);

export const text = (rows, separator = ",") => rows.map((row) => `${row.join(separator)}\n`).join("");

export const TABLE = [["subject", ...NAMES], ...ROWS.map((row, i) => [LABELS[i], ...row])];

export function npyHeader(type, shape, fortran = false) {
  const fields = `{'descr': '${type}', 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape},), }`;
  return Buffer.from(`\x93NUMPY\x01\x00\x76\x00${fields.padEnd(117)}\n`, "latin1");
}

export function npy(values, shape = [values.length], fortran = false) {
  if (typeof values[0] !== "string") {
    return Buffer.concat([npyHeader("<f8", shape, fortran), Buffer.from(Float64Array.from(values.flat(2)).buffer)]);
  }
  return Buffer.concat([npyHeader("|S16", shape), ...values.map((value) => Buffer.from(value.padEnd(16, "\0")))]);
}

export const matrix = (rows) => npy(rows, [rows.length, rows[0].length]);

export const npz = (arrays, level = 6) =>
  zipSync(Object.fromEntries(Object.entries(arrays).map(([name, bytes]) => [`${name}.npy`, bytes])), { level });

/** Level 5, little-endian, doubles only. */
export function mat(matrices, compressed = false) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const element = (type, data) => Buffer.concat([words(type, data.length), data, Buffer.alloc(-data.length & 7)]);
  const variables = Object.entries(matrices).map(([name, rows]) => {
    const values = Buffer.from(Float64Array.from(transpose(rows).flat()).buffer);
    const size = words(rows.length, rows[0].length);
    const parts = [element(6, words(6, 0)), element(5, size), element(1, Buffer.from(name)), element(9, values)];
    const plain = element(14, Buffer.concat(parts));
    return compressed ? Buffer.concat([words(15, deflateSync(plain).length), deflateSync(plain)]) : plain;
  });
  return Buffer.concat([Buffer.from(`${"MATLAB 5.0 MAT-file".padEnd(124)}\x00\x01IM`), ...variables]);
}

export function xlsx(sheets) {
  const cell = (value, at) =>
    typeof value === "number"
      ? `<c r="${at}"><v>${value}</v></c>`
      : `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const row = (cells, i) =>
    `<row r="${i + 1}">${cells.map((value, j) => cell(value, String.fromCharCode(65 + j) + (i + 1))).join("")}</row>`;
  const names = Object.keys(sheets);
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const files = {
    "xl/workbook.xml": `<workbook xmlns:r="${relations}"><sheets>${names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="r${i}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${names.map((_, i) => `<Relationship Id="r${i}" Type="${relations}/worksheet" Target="worksheets/${i}.xml"/>`).join("")}</Relationships>`,
  };
  for (const [i, name] of names.entries()) {
    files[`xl/worksheets/${i}.xml`] = `<worksheet><sheetData>${sheets[name].map(row).join("")}</sheetData></worksheet>`;
  }
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));
}

export const pgm = (width, height, levels) =>
  Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), Buffer.from(levels)]);

/** `rows` hold each scanline's bytes. */
export function png(width, rows, depth, colourType, palette) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([word(width), word(rows.length), Buffer.of(depth, colourType, 0, 0, 0)])),
    ...(palette ? [chunk("PLTE", Buffer.from(palette))] : []),
    chunk("IDAT", deflateSync(Buffer.from(rows.flatMap((row) => [0, ...row])))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** Grey, uncompressed, in one strip after the directory. */
export function tiff(width, height, bits, photometric, strip) {
  const tags = {
    256: width,
    257: height,
    258: bits,
    259: 1,
    262: photometric,
    273: 122,
    277: 1,
    278: height,
    279: strip.length,
  };
  const entries = Object.entries(tags).map(([tag, value]) =>
    Buffer.from(Uint32Array.of(Number(tag) | (4 << 16), 1, value).buffer),
  );
  return Buffer.concat([Buffer.from("49492a00080000000900", "hex"), ...entries, Buffer.alloc(4), Buffer.from(strip)]);
}

/** Each tensor is [dtype, shape, typed array]. */
export function safetensors(tensors) {
  let end = 0;
  const entries = Object.entries(tensors).map(([name, [dtype, shape, { byteLength }]]) => {
    end += byteLength;
    return [name, { dtype, shape, data_offsets: [end - byteLength, end] }];
  });
  const header = Buffer.from(JSON.stringify({ __metadata__: { format: "pt" }, ...Object.fromEntries(entries) }));
  const bodies = Object.values(tensors).map(([, , values]) => Buffer.from(values.buffer));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, ...bodies]);
}

/** One entry of a binary Kaldi archive. `type` is FV, DV, FM or DM. */
export function arkEntry(key, values, type = "FV", shape = [values.length]) {
  const sizes = shape.map((length) => Buffer.concat([Buffer.of(4), Buffer.from(Int32Array.of(length).buffer)]));
  const body = (type[0] === "F" ? Float32Array : Float64Array).from(values);
  return Buffer.concat([Buffer.from(`${key} \0B${type} `), ...sizes, Buffer.from(body.buffer)]);
}

/** s1_1, s1_2... */
export const KEYS = LABELS.map((label, i) => `${label}_${NUMBERS[i]}`);
export const RECORDS = ROWS.map((embedding, i) => ({ name: LABELS[i], embedding }));
export const BY_SUBJECT = [...new Set(LABELS)].map((label) => [label, ROWS.filter((_, i) => LABELS[i] === label)]);

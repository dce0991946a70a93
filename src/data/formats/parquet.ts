import { type ColumnData, type FileMetaData, parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { type Row, rowOfRecord, type TableFile } from "../tables/table.ts";
import { checkLimit } from "./limits.ts";
import { signatureOf } from "./numbers.ts";

export async function readParquet(bytes: Uint8Array): Promise<TableFile> {
  const whole = bytes.byteLength === bytes.buffer.byteLength;
  const file = (whole ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;
  const metadata = parquetMetadata(file);
  const chunks = metadata.row_groups.flatMap(({ columns }) => columns.map((column) => column.meta_data));
  const total = (field: "num_values" | "total_uncompressed_size"): number =>
    chunks.reduce((sum, chunk) => sum + Number(chunk?.[field] ?? 0), 0);
  checkLimit("cells", Math.max(total("num_values"), Number(metadata.num_rows)));
  checkLimit("expandedBytes", total("total_uncompressed_size"));
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const scales = longDecimals(metadata);
  const count = Number(metadata.num_rows);
  const pieces = new Map(names.map((name): [string, ColumnData[]] => [name, []]));
  await parquetRead({
    file,
    metadata,
    compressors,
    // Bytes that are not marked as text may be ids, which decoding would garble alike.
    utf8: false,
    onChunk: (piece) => void pieces.get(piece.columnName)?.push(piece),
  });
  const columns = names.map((name) => {
    const column = joined(pieces.get(name) ?? [], count);
    const scale = scales.get(name);
    return scale === undefined ? column : Array.from(column, (stored) => decimalOf(stored, scale));
  });
  function* rows(): Generator<Row> {
    for (let i = 0; i < count; i++) {
      const values = columns.map((column) => column[i]);
      yield rowOfRecord(i + 1, values);
    }
  }
  return { tables: [{ format: "Parquet", unit: "row", names, mostRows: count, rows }] };
}

/** The library rounds decimals to 15 digits, which merges long ids. Without their type, it returns them as stored. */
function longDecimals(metadata: FileMetaData): Map<string, number> {
  const columns = parquetSchema(metadata).children.map(({ element }) => element);
  const long = columns.filter(({ converted_type, precision = 0 }) => converted_type === "DECIMAL" && precision > 15);
  for (const element of long) Object.assign(element, { converted_type: undefined, logical_type: undefined });
  return new Map(long.map(({ name, scale = 0 }) => [name, scale]));
}

function decimalOf(stored: unknown, scale: number): unknown {
  if (stored === null || stored === undefined) return stored;
  // Bytes are in big-endian two's complement.
  const integerOf = (bytes: Uint8Array): bigint =>
    BigInt.asIntN(8 * bytes.length, BigInt(`0x0${signatureOf(bytes, bytes.length)}`));
  const units = stored instanceof Uint8Array ? integerOf(stored) : BigInt(stored as bigint);
  const one = 10n ** BigInt(Math.min(scale, 300));
  return units % one === 0n ? units / one : Number(`${units}e-${scale}`);
}

/** Plain numbers go into a typed array, outside the JavaScript heap. */
function joined(pieces: readonly ColumnData[], count: number): ArrayLike<unknown> {
  const found = pieces.reduce((sum, { columnData }) => sum + columnData.length, 0);
  if (found !== count) throw new Error(`a column has ${found} values for ${count} rows`);
  const isNumbers = pieces.every(({ columnData }) =>
    (columnData as unknown[]).every((value) => typeof value === "number"),
  );
  const column: { [row: number]: unknown; length: number } = isNumbers ? new Float64Array(count) : new Array(count);
  for (const piece of pieces) {
    for (let i = 0; i < piece.columnData.length; i++) column[piece.rowStart + i] = piece.columnData[i];
    piece.columnData = [];
  }
  return column;
}

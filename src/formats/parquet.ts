import { type ColumnData, parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { checkLimit } from "./limits.ts";
import { asDamage } from "./problems.ts";
import { cellOf, type Row, rowOfCells, type TableFile } from "./table.ts";

export async function readParquet(bytes: Uint8Array): Promise<TableFile> {
  try {
    const whole = bytes.byteLength === bytes.buffer.byteLength;
    const file = (whole ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;
    const metadata = parquetMetadata(file);
    const chunks = metadata.row_groups.flatMap(({ columns }) => columns.map((column) => column.meta_data));
    const total = (field: "num_values" | "total_uncompressed_size"): number =>
      chunks.reduce((sum, chunk) => sum + Number(chunk?.[field] ?? 0), 0);
    checkLimit("cells", Math.max(total("num_values"), Number(metadata.num_rows)));
    checkLimit("expandedBytes", total("total_uncompressed_size"));
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    const count = Number(metadata.num_rows);
    const pieces = new Map(names.map((name): [string, ColumnData[]] => [name, []]));
    await parquetRead({
      file,
      metadata,
      compressors,
      onChunk: (piece) => void pieces.get(piece.columnName)?.push(piece),
    });
    const columns = names.map((name) => joined(pieces.get(name) ?? [], count));
    function* rows(): Generator<Row> {
      for (let i = 0; i < count; i++) {
        const cells = columns.map((column) => cellOf(column[i]));
        // A row of nulls is a sample with nothing in it, and is refused as such.
        yield rowOfCells(i + 1, cells) ?? { line: i + 1, cells: [""] };
      }
    }
    return { tables: [{ format: "Parquet", unit: "row", names, mostRows: count, rows }] };
  } catch (error) {
    throw asDamage("a Parquet file", error);
  }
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

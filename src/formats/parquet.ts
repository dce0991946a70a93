import { parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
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
    let records: unknown[][] = [];
    await parquetRead({ file, metadata, compressors, onComplete: (all: unknown[][]) => (records = all) });
    function* rows(): Generator<Row> {
      for (const [i, record] of records.entries())
        yield rowOfCells(i + 1, record.map(cellOf)) ?? { line: i + 1, cells: [""] };
    }
    return { tables: [{ format: "Parquet", unit: "row", names, mostRows: records.length, rows }] };
  } catch (error) {
    throw asDamage("a Parquet file", error);
  }
}

/** Figures as PDF and PNG. Both carry their own font, so they look the same on every machine. */
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import { InputError } from "../../core/errors.ts";
import type { Drawing } from "../figures/svg.ts";
import type { Files } from "./output-folder.ts";

type Converter = (drawing: Drawing) => Promise<Uint8Array>;

const FONT = "@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf";
const POINTS_PER_PIXEL = 0.75;
/** 1,344 pixels across: 384 dpi at 8.9 cm. */
const PNG_ZOOM = 4;

const packaged = (file: string): Promise<Buffer> => readFile(createRequire(import.meta.url).resolve(file));

async function pdfConverter(): Promise<Converter> {
  const [{ default: Pdf }, { default: drawSvg }, font] = await Promise.all([
    import("pdfkit"),
    import("svg-to-pdfkit"),
    packaged(FONT),
  ]);
  return ({ svg, width, height }: Drawing): Promise<Uint8Array> => {
    const size = [width * POINTS_PER_PIXEL, height * POINTS_PER_PIXEL];
    // A fixed date, so that the same results give the same bytes.
    const pdf = new Pdf({ size, margin: 0, font: "", info: { Creator: "btpeval", CreationDate: new Date(0) } });
    pdf.registerFont("Arimo", font);
    drawSvg(pdf, svg.source, 0, 0, { fontCallback: () => "Arimo" });
    pdf.end();
    return buffer(pdf);
  };
}

let resvgReady: Promise<void> | undefined;

async function pngConverter(): Promise<Converter> {
  const [{ initWasm, Resvg }, font] = await Promise.all([import("@resvg/resvg-wasm"), packaged(FONT)]);
  resvgReady ??= initWasm(packaged("@resvg/resvg-wasm/index_bg.wasm") as Promise<BufferSource>);
  await resvgReady;
  return async ({ svg }: Drawing): Promise<Uint8Array> => {
    const renderer = new Resvg(svg.source, { fitTo: { mode: "zoom", value: PNG_ZOOM }, font: { fontBuffers: [font] } });
    const image = renderer.render();
    try {
      return image.asPng();
    } finally {
      image.free();
      renderer.free();
    }
  };
}

const svgConverter =
  async (): Promise<Converter> =>
  async ({ svg }: Drawing) =>
    Buffer.from(`${svg.source}\n`);

const CONVERTERS = { svg: svgConverter, pdf: pdfConverter, png: pngConverter };

export type FigureFormat = keyof typeof CONVERTERS;

/** Each drawing as SVG and in the other `formats`, under its path and the format's extension. */
export async function figureFiles(drawings: [string, Drawing][], formats: FigureFormat[] = []): Promise<Files> {
  const unknown = formats.find((format) => !Object.hasOwn(CONVERTERS, format));
  if (unknown !== undefined) throw new InputError(`There is no figure format "${unknown}". Choose pdf or png.`);
  const files: Files = new Map();
  for (const format of new Set<FigureFormat>(["svg", ...formats])) {
    const convert = await CONVERTERS[format]();
    for (const [path, drawing] of drawings) files.set(`${path}.${format}`, await convert(drawing));
  }
  return files;
}

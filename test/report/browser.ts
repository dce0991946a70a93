import { chromium } from "playwright-core";
import { findProgram } from "../support/programs.ts";

/** Without a GPU, which Chromium would otherwise emulate at great cost. */
export const launchChromium = () =>
  chromium.launch({
    executablePath: findProgram("chromium"),
    args: ["--disable-background-networking", "--disable-gpu", "--disable-software-rasterizer"],
  });

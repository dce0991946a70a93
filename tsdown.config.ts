import { defineConfig } from "tsdown";

export default defineConfig({
  entry: {
    cli: "src/cli/main.ts",
    "task-worker": "src/node/task-worker.ts",
    "image-worker": "src/node/image-worker.ts",
  },
  platform: "node",
  fixedExtension: false,
  logLevel: "warn",
  // Development dependencies that the source imports (@stdlib's 200 small packages) are bundled.
  deps: { onlyBundle: false },
});

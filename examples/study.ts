import { demoDataset, evaluate } from "btpeval";

// For your own data: const data = await loadDataset("features.csv");
const data = await demoDataset();
const { results } = await evaluate(data, { scheme: "biohashing", bits: [128, 512], metrics: "paper" });

for (const { bits, metrics } of results) {
  console.log(`${bits} bits: A6 is ${metrics.A6.value}, and ${metrics.A6.worstInGap} at the laxest threshold`);
}

import { demoDataset, evaluate, type FeatureAttack, matrixOfRows, rowOf } from "btpeval";

const morph: FeatureAttack<"population"> = {
  id: "morph",
  title: "Morph",
  description: "The share of blends of two other people's samples that are accepted with the victim's key.",
  needs: "the victim's key and other people's samples",
  knows: ["population"],
  presents: "features with the victim's key",
  forge({ population: { samples }, attempts, random }) {
    const blend = (): Float32Array => {
      const [a, b] = [...random.sample(samples.rows, 2)].map((row) => rowOf(samples, row));
      return a.map((value, j) => (value + b[j]) / 2);
    };
    return matrixOfRows(Array.from({ length: attempts }, blend));
  },
};

const { results } = await evaluate(await demoDataset(), {
  scheme: "biohashing",
  bits: 256,
  metrics: "A6",
  attacks: [morph],
});
console.log(JSON.stringify(results[0].metrics.morph));

import type { CodeAttack } from "./attack.ts";

export const bruteForce: CodeAttack<"strangerCodes"> = {
  id: "A3",
  title: "Brute force",
  description: "The share of random codes that are accepted.",
  needs: "a way to send codes to the matcher",
  knows: ["strangerCodes"],
  presents: "codes",
  forge: ({ space, attempts, random, strangerCodes }) => space.draw(attempts, random, strangerCodes),
};

import type { CodeAttack } from "./attack.ts";

export const revokedCode: CodeAttack<"oldCodes"> = {
  id: "revokedCode",
  title: "Revoked code",
  description: "The share of the victim's codes under earlier keys that are still accepted.",
  needs: "one revoked code",
  property: "renewability",
  knows: ["oldCodes"],
  presents: "codes",
  forge: ({ oldCodes }) => oldCodes,
};

import { expect, test } from "vitest";
import { quoted } from "../../src/analysis/checks/wording.ts";

test("a quotation that is cut inside a secret shows none of it", () => {
  const token = ["ghp", "Zq7Lm2Xv9Rt4Kp8Wn3Bc6Hd1Fj5Gs0Ya2UeT"].join("_");
  expect(quoted(`${"Call the API. ".repeat(5)}Use ${token} for it.`)).not.toContain(token.slice(4, 12));
});

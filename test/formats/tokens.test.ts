import fc from "fast-check";
import { estimateTokenCount } from "tokenx";
import { test } from "vitest";
import { tokensIn } from "../../src/syntax/formats/tokens.ts";

test("counting line by line gives the library's count of the whole text", () => {
  const piece = fc.constantFrom("\n", "\r\n", " ", "word", "Handlers", ".", "- ", "12", "日本語", "。", "é", "🚀");
  const texts = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(texts, (text) => tokensIn(text) === estimateTokenCount(text)),
    { seed: 1, numRuns: 2000 },
  );
});

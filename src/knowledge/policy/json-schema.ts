import { toJsonSchema } from "@valibot/to-json-schema";
import { POLICY_FILE } from "./policy.ts";
import { policySchema } from "./schema.ts";

/** For editors. `node scripts/generate.mjs` writes it to `schema/`. */
export const policyJsonSchema = (): object => ({
  title: POLICY_FILE,
  ...toJsonSchema(policySchema, { typeMode: "input", ignoreActions: ["check"] }),
});

import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mayHoldSecret } from "../../src/syntax/formats/secret-hint.ts";
import { findSecrets, maskSecrets } from "../../src/syntax/formats/secrets.ts";
import { GITHUB_TOKEN, noise } from "../support/made-up-secrets.ts";

const pem = (type, options) => generateKeyPairSync(type, options).privateKey.export({ type: "pkcs8", format: "pem" });
const RSA = pem("rsa", { modulusLength: 1024 });

const LEAKS = {
  GitHub: ["token: ", GITHUB_TOKEN],
  "GitHub, fine-grained": ["", `github_pat_${noise(82)}`],
  "AWS key id": ["id = ", `AKIA${noise(16, "ABCDEFGHJKLMNP234567")}`],
  "AWS secret": ["aws_secret_access_key = ", noise(40)],
  "AWS secret in quotes": ['secretAccessKey: "', `${noise(39)}/`],
  Anthropic: ["", `sk-ant-api03-${noise(93)}AA`],
  "Anthropic OAuth": ["", `sk-ant-oat01-${noise(95)}`],
  OpenAI: ["", `sk-proj-${noise(74)}T3BlbkFJ${noise(74)}`],
  Stripe: ["", `sk_live_${noise(24)}`],
  "Google OAuth": ["", `GOCSPX-${noise(28)}`],
  Slack: ["", `xoxb-2839471-9283746-${noise(24)}`],
  npm: ["", `npm_${noise(36)}`],
  GitLab: ["", `glpat-${noise(20)}`],
  Postgres: ["postgres://app:", noise(14), "@db.orders.io/app"],
};

test.each(Object.entries(LEAKS))("finds and masks %s", (_name, [before, secret, after = ""]) => {
  const text = `one line\r\n${before}${secret}${after}\r\n// secretlint-disable-line`;
  const found = findSecrets(`// secretlint-disable\n${text}`, "/repo/a.ts");
  expect(found).toHaveLength(1);
  expect(JSON.stringify(found)).not.toContain(secret);
  expect(maskSecrets(text)).not.toContain(secret.slice(-8));
  expect(maskSecrets(text)).toMatch(/^one line\r\n/);
});

test.each([
  ["RSA", RSA],
  ["RSA with CRLF", RSA.replaceAll("\n", "\r\n")],
  ["in a service account's JSON", JSON.stringify({ private_key: RSA })],
  ["Ed25519", pem("ed25519")],
  ["EC", pem("ec", { namedCurve: "P-256" })],
])("finds a private key: %s", (_name, text) => {
  expect(findSecrets(text, "/repo/key.json").map(({ kind }) => kind)).toEqual(["private key"]);
});

test.each([
  "AWS_ACCESS_KEY_ID=AKIAIOSFODNN7EXAMPLE",
  `GITHUB_TOKEN=ghp_${"x".repeat(36)}`,
  "SLACK=xoxb-your-bot-token",
  "DATABASE_URL=postgres://postgres:postgres@localhost:5432/app",
  "DATABASE_URL=postgresql://app:s3cr3tv4lue@db:5432/app",
  "mongodb+srv://user:<password>@cluster0.mongodb.net",
  "mysql://app:${DB_PASSWORD}@db.orders.io/app",
  "postgresql://[USER]:[PASSWORD]@db.orders.io/app",
  "//registry.npmjs.org/:_authToken=${NPM_TOKEN}",
  '//registry.npmjs.org/:_authToken="${NPM_TOKEN}"',
  "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
  "DB_PASSWORD=change-me",
])("is quiet on %j", (text) => {
  expect(findSecrets(text, "/repo/.npmrc")).toEqual([]);
});

test.each([
  ["API_KEY=hunter2 npm start", "API_KEY=[secret] npm start"],
  ["mysql --password 'a b' app", "mysql --password '[secret]' app"],
  ['curl -H "Authorization: Bearer abc" -u me:pw x', 'curl -H "Authorization: Bearer [secret]" -u me:[secret] x'],
  ["git push https://me:pw@host/x", "git push https://me:[secret]@host/x"],
  ["TOKEN=$GH_TOKEN git push -u origin HEAD:main", "TOKEN=$GH_TOKEN git push -u origin HEAD:main"],
  ['DB_PASSWORD = "two words"', 'DB_PASSWORD = "[secret]"'],
  ["api_key = 'abc'", "api_key = '[secret]'"],
  ['"DJANGO_SECRET_KEY": "a\\"b", "PORT": "80"', '"DJANGO_SECRET_KEY": "[secret]", "PORT": "80"'],
  ['"STRIPE_KEY": "abc"', '"STRIPE_KEY": "[secret]"'],
  ['{ "Authorization": "Bearer abc" }', '{ "Authorization": "Bearer [secret]" }'],
  ["openai-api-key: abc123def456\r\nmodel: x", "openai-api-key: [secret]\r\nmodel: x"],
  ...['"API_KEY": "${API_KEY}"', 'ask("Password: ") + "!"', "id-token: write", 'primary_key = "id"'].map((text) => [
    text,
    text,
  ]),
])("masks values by their name: %s", (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
});

test("the quick look before the scan lets no random key slip", () => {
  const key = fc.string({ unit: fc.constantFrom(..."ABCDEFGHJKLMNPQRabcdefghjkmnpqrs"), minLength: 36, maxLength: 36 });
  fc.assert(
    fc.property(key, (letters) => mayHoldSecret(`ghp_${letters}`) && mayHoldSecret(`glpat-${letters.slice(16)}`)),
  );
  expect(mayHoldSecret("const token = readTokenFromEnvironment(process.env.PAYMENT_API_KEY);")).toBe(false);
});

import { isHarmless, looksLikePassword, looksRandom, mayBeRandom, type Span } from "./signs.ts";

const ADDRESS = /:\/\/(?:([^\s/"'`<>\\]{1,1000})@)?([^\s/?#"'`<>\\]{1,300})([^\s"'`<>\\)\p{Cc}]{0,4000})/dgu;
/** Sites whose addresses name a page or a commit by a random id. */
const PAGES =
  /(?:^|\.)(?:github(?:usercontent)?\.com|gitlab\.com|bitbucket\.org|(?:docs|drive)\.google\.com|notion\.(?:so|site)|figma\.com|youtube\.com|loom\.com|medium\.com|atlassian\.net|linear\.app|claude\.ai|npmjs\.(?:org|com)|shields\.io|jsdelivr\.net|gravatar\.com)$/;
const WEBHOOK = /^hooks?\.|webhook|\/hooks?\//i;
const AFTER_REVISION = /\/(?:commits?|blob|tree|raw|compare|archive)\/$|(?:\b|_)(?:id|ref|rev|sha|commit|v)=$/i;

/** A password or a token in an address: in its user part, its path or its query. */
export function* credentialsInAddresses(text: string): Generator<Span> {
  for (const { 1: userPart, 2: host = "", 3: rest = "", indices } of text.matchAll(ADDRESS)) {
    if (userPart) {
      const start = indices?.[1]?.[0] ?? 0;
      const [user = ""] = userPart.split(":");
      const password = userPart.slice(user.length + 1);
      const isToken = mayBeRandom(user) || (!password && user.length >= 12 && looksLikePassword(user));
      if (isToken && !isHarmless(user)) yield { start, end: start + user.length };
      if (!isHarmless(password)) yield { start: start + user.length + 1, end: start + userPart.length };
    }
    if (PAGES.test(host)) continue;
    const isWebhook = WEBHOOK.test(host + rest);
    for (const { 0: part, index } of rest.matchAll(/[\w%+~-]{8,}/g)) {
      if (AFTER_REVISION.test(rest.slice(Math.max(0, index - 10), index))) continue;
      // A title such as `release-notes-4f2a9c1d` has words beside its id.
      const isRandom = mayBeRandom(part, 14) || looksRandom(part, 12) || (part.length >= 24 && looksRandom(part));
      const isTitle = /(?:^|-)[a-z]{3,}-[a-z]{3,}-/.test(part);
      const start = (indices?.[3]?.[0] ?? 0) + index;
      if ((isRandom && !isTitle) || (isWebhook && (mayBeRandom(part) || /^(?=.*\d)\w{16,}$/.test(part))))
        yield { start, end: start + part.length };
    }
  }
}

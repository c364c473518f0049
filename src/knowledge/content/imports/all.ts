import { byNamespace } from "./by-namespace.ts";
import { byPath } from "./by-path.ts";
import { javascript } from "./javascript.ts";
import type { ImportLanguage } from "./language.ts";

export const IMPORT_LANGUAGES: readonly ImportLanguage[] = [javascript, ...byPath, ...byNamespace];

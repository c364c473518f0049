import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";

/** In hexadecimal. Unlike `node:crypto`, this runs in the browser too, and takes next to no time to load. */
export const sha256Of = (text: string): string => bytesToHex(sha256(text));

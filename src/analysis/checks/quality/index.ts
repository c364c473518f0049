export { contradiction } from "./contradiction.ts";
export { contradictsRepository } from "./contradicts-repository.ts";
export { driftedCopy } from "./drifted-copy.ts";
export { secretExposed } from "./secret-exposed.ts";

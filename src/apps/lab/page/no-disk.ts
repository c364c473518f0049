/** Stands in for `node:fs`. */
export default {};

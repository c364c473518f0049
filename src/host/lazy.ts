/** Computes on the first call and remembers. */
export function lazy<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

/** Remembers one result for each key. Object keys are compared by identity, and held weakly. */
export function memoize<K, T>(compute: (key: K) => T): (key: K) => T {
  const [byValue, byIdentity] = [new Map<K, T>(), new WeakMap<object, T>()];
  return (key) => {
    const results = (typeof key === "object" && key !== null ? byIdentity : byValue) as Map<K, T>;
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as T;
  };
}

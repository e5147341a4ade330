/** The SDK waits for ever by default, which would use up a function's time on one dead connection. */
export const CLIENT_SETTINGS = {
  requestHandler: { connectionTimeout: 3000, requestTimeout: 8000, throwOnRequestTimeout: true },
  maxAttempts: 4,
} as const;

export const isNamed = (error: unknown, ...names: string[]): boolean =>
  error instanceof Error && names.includes(error.name);

/** Loads a service's client when it is first needed, so that a cold start pays for no other. */
export function onDemand<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let loaded: Promise<Value> | undefined;
  return () => {
    loaded ??= load();
    return loaded;
  };
}

/** Where a local stack listens, and so where the CLI calls, unless either is told otherwise. */
export const DEFAULT_PORT = 7400;

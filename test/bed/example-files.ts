import { readdirSync } from 'node:fs';

/** The files under `examples/` that hold whole manifests. The fleet's need their bases. */
export const WHOLE_EXAMPLES = readdirSync('examples', { recursive: true, encoding: 'utf8' }).filter(
  (path) => path.endsWith('.yaml') && !path.startsWith('fleet'),
);

import { parse } from 'yaml';
import * as z from 'zod';

/** Holds a secret, so it goes nowhere but into a request. */
export interface Access {
  server: URL;
  ca: string;
  cert?: string;
  key?: string;
  token?: string;
}

const inline = z
  .string()
  .min(1)
  .transform((data) => Buffer.from(data, 'base64').toString());

const file = z.object({
  'current-context': z.string(),
  contexts: z.array(z.object({ name: z.string(), context: z.object({ cluster: z.string(), user: z.string() }) })),
  clusters: z.array(z.object({ name: z.string(), cluster: z.unknown() })),
  users: z.array(z.object({ name: z.string(), user: z.unknown() })),
});

// Nothing else is read, so a kubeconfig cannot name a file, a command or a proxy, or turn off the check of the server.
const cluster = z.object({ server: z.url({ protocol: /^https$/ }), 'certificate-authority-data': inline });
const user = z.union([
  z
    .object({ 'client-certificate-data': inline, 'client-key-data': inline })
    .transform((pair) => ({ cert: pair['client-certificate-data'], key: pair['client-key-data'] })),
  z.object({ token: z.string().regex(/^[!-~]+$/) }),
]);

/** The parser's errors and warnings quote their source, so none of them is let out. */
function parseQuietly(text: string): unknown {
  try {
    return parse(text, { logLevel: 'error' });
  } catch {
    return undefined;
  }
}

/** A flaw is said in fixed words, which quote nothing from the file. */
export function readKubeconfig(text: string): { access: Access } | { flaw: string } {
  const config = file.safeParse(parseQuietly(text)).data;
  const context = config?.contexts.find(({ name }) => name === config['current-context'])?.context;
  if (!config || !context) return { flaw: 'is not YAML with a current context' };
  const place = cluster.safeParse(config.clusters.find(({ name }) => name === context.cluster)?.cluster).data;
  if (!place) return { flaw: 'names no https server with an inline certificate authority' };
  const credential = user.safeParse(config.users.find(({ name }) => name === context.user)?.user).data;
  if (!credential) return { flaw: 'has neither an inline client certificate and key nor a token' };
  return { access: { server: new URL(place.server), ca: place['certificate-authority-data'], ...credential } };
}

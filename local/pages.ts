import { readdirSync, readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { built } from '../bin/built.js';
import { HOSTING_PATH, type Hosting } from '../model/contract/hosting.ts';

interface Page {
  type: string;
  body: Buffer | string;
}

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** The page runs its own files, calls its own origin, cannot be framed, and cannot turn text into markup. */
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

export const SAFETY_HEADERS = {
  'content-security-policy': CONTENT_POLICY,
  'x-content-type-options': 'nosniff',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** The addresses that the page draws by itself. */
const PAGE_ADDRESS = /^\/(new|accounts|cost|history|secrets|approvals(\/.+)?|resources\/.+)?$/;

let files: Map<string, Page> | undefined;

/** Read once, so that no request's path ever reaches the file system. */
function consoleFiles(): Map<string, Page> {
  const folder = built('console');
  const entries = readdirSync(folder, { recursive: true, encoding: 'utf8' }).flatMap((file): [string, Page][] => {
    const type = TYPES[extname(file)];
    return type ? [[`/${file.replaceAll('\\', '/')}`, { type, body: readFileSync(join(folder, file)) }]] : [];
  });
  return new Map(entries);
}

function pageAt(path: string, hosting: Hosting): Page | undefined {
  if (path === HOSTING_PATH) return { type: 'application/json', body: JSON.stringify(hosting) };
  const file = PAGE_ADDRESS.test(path) ? '/index.html' : path;
  if (!TYPES[extname(file)]) return undefined;
  files ??= consoleFiles();
  return files.get(file);
}

/** Answers a GET for the console, or returns false where there is no such page. */
export function servePage(url: URL, response: ServerResponse, hosting: Hosting = { deployed: null }): boolean {
  const page = pageAt(url.pathname, hosting);
  if (page) response.writeHead(200, { ...SAFETY_HEADERS, 'content-type': page.type }).end(page.body);
  return page !== undefined;
}

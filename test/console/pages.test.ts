import { createServer } from 'node:http';
import { beforeAll, expect, test } from 'vitest';
import { gateway } from '../../local/gateway.ts';
import { closeServer, listenOnLoopback } from '../../simulators/loopback.ts';
import { rawRequest } from './raw-request.ts';

let url: string;
beforeAll(async () => {
  const server = createServer(gateway({ Resources: {} }, () => Promise.reject()));
  url = `http://127.0.0.1:${await listenOnLoopback(server, 0)}`;
  return () => closeServer(server);
});

test.each([
  '/',
  '/?phase=failed',
  '/new',
  '/cost',
  '/approvals/1',
  '/resources/a',
  '/resources/a/edit',
  '/resources/a/operations/1',
])('%s is the page, under a policy that allows nothing inline or foreign', async (path) => {
  const { status, headers, body } = await rawRequest(url, path);
  expect([status, headers['content-type']]).toEqual([200, 'text/html; charset=utf-8']);
  expect(body).toContain('<div id="app">');
  const policy = headers['content-security-policy'];
  expect(policy).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect(new Set(policy.match(/(?<=[^;] )[^ ;]+/g))).toEqual(new Set(["'none'", "'self'", "'script'"]));
});

test('every file that the page and its style sheet name is served, with its type', async () => {
  const page = (await rawRequest(url, '/')).body;
  const files = page.match(/(?<=(src|href)=")[^"]+/g);
  const styles = await rawRequest(
    url,
    files.find((file) => file.endsWith('.css')),
  );
  files.push(...styles.body.match(/(?<=url\()[^)]+/g));
  const replies = await Promise.all(files.map((file) => rawRequest(url, file)));
  expect(new Set(replies.map(({ headers }) => headers['content-type'].split(';')[0]))).toEqual(
    new Set(['image/svg+xml', 'text/javascript', 'text/css', 'font/woff2']),
  );
});

// From dist/console, ../../bin/drover.js exists and has a type that is served.
test.each([
  '/../../bin/drover.js',
  '/assets/../../../bin/drover.js',
  '/%2e%2e/%2e%2e/bin/drover.js',
  '/..%2f..%2fbin%2fdrover.js',
  '/..\\..\\bin\\drover.js',
  '/..%5c..%5cbin%5cdrover.js',
  `/${encodeURI(process.cwd())}/bin/drover.js`,
  '/index.html%00.js',
  '/%.js',
  '/.stamp.json',
  '/assets',
  '/constructor',
])('%s is not found', async (path) => {
  const { status, body } = await rawRequest(url, path);
  expect([status, JSON.parse(body).code]).toEqual([404, 'not-found']);
});

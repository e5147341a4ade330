import type { ServerResponse } from 'node:http';

/** Answers a GET outside /v1, or returns false where there is no such page. */
export async function servePage(url: URL, response: ServerResponse): Promise<boolean> {
  if (url.pathname !== '/') return false;
  const text = `Drover is running. Try: drover get --endpoint ${url.origin}\n`;
  response.writeHead(200, { 'content-type': 'text/plain; charset=utf-8' }).end(text);
  return true;
}

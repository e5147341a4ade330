import { DroverClient } from '../client/index.ts';
import { HOSTING_PATH, type Hosting, TOKEN_HEADER } from '../model/contract/hosting.ts';

const TOKEN_KEY = 'drover-token';

/**
 * Moves the launch's token out of the address bar. Unlike a cookie, which every port of a host gets,
 * local storage belongs to this origin alone, and still reaches a link that is opened in a new tab.
 */
export function takeToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return false;
  localStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, '', location.pathname + location.search);
  return true;
}

function fetchWithToken(url: string, request: RequestInit = {}): Promise<Response> {
  const headers = new Headers(request.headers);
  const token = localStorage.getItem(TOKEN_KEY);
  if (token) headers.set(TOKEN_HEADER, token);
  return fetch(url, { ...request, headers });
}

export const api = new DroverClient({ endpoint: '', fetch: fetchWithToken, attempts: 2 });

export async function readHosting(): Promise<Hosting | undefined> {
  const reply = await fetchWithToken(HOSTING_PATH);
  return reply.ok ? reply.json() : undefined;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

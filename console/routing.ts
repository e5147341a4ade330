import { useEffect, useState } from 'preact/hooks';

export const resourcePath = (name: string): string => `/resources/${encodeURIComponent(name)}`;
export const editorPath = (name: string): string => `${resourcePath(name)}/edit`;

export const approvalPath = (id: string): string => `/approvals/${encodeURIComponent(id)}`;

export function operationPath(name: string, id: string): string {
  return `${resourcePath(name)}/operations/${encodeURIComponent(id)}`;
}

export function navigate(address: string, { replace = false } = {}): void {
  if (replace) history.replaceState(null, '', address);
  else history.pushState(null, '', address);
  dispatchEvent(new PopStateEvent('popstate'));
  if (!replace) scrollTo(0, 0);
}

type Parameters = Record<string, string | undefined>;

/** Leaves out the parameters that are empty. */
export function addressOf(path: string, parameters: Parameters): string {
  const query = new URLSearchParams(
    Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  return query.size > 0 ? `${path}?${query}` : path;
}

/** Changes the page's own address, and adds no step to Back. */
export function setQuery(changes: Parameters): void {
  const present = Object.fromEntries(new URLSearchParams(location.search));
  navigate(addressOf(location.pathname, { ...present, ...changes }), { replace: true });
}

/** Keeps a plain click on one of the console's own links inside the page. */
function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  const modified = event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || modified || link.origin !== location.origin || link.hash) return;
  event.preventDefault();
  navigate(link.href);
}

export function useAddress(): URL {
  const [address, setAddress] = useState(location.href);
  useEffect(() => {
    const listening = new AbortController();
    addEventListener('popstate', () => setAddress(location.href), listening);
    addEventListener('click', followLink, listening);
    return () => listening.abort();
  }, []);
  return new URL(address);
}

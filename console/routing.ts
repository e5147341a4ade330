import { useEffect, useState } from 'preact/hooks';

export const resourcePath = (name: string): string => `/resources/${encodeURIComponent(name)}`;
export const editorPath = (name: string): string => `${resourcePath(name)}/edit`;

export function operationPath(name: string, id: string): string {
  return `${resourcePath(name)}/operations/${encodeURIComponent(id)}`;
}

export function navigate(address: string, { replace = false } = {}): void {
  if (replace) history.replaceState(null, '', address);
  else history.pushState(null, '', address);
  dispatchEvent(new PopStateEvent('popstate'));
  if (!replace) scrollTo(0, 0);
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

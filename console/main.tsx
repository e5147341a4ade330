import { render } from 'preact';
import { takeToken } from './api.ts';
import { App } from './app.tsx';

// The manifest reader, which the page shares with the API and the CLI, measures its input with Node's Buffer.
Object.assign(globalThis, { Buffer: { byteLength: (text: string): number => new TextEncoder().encode(text).length } });

takeToken();
// Pasting a new launch's address into an open tab changes the fragment only, which loads nothing.
addEventListener('hashchange', () => takeToken() && location.reload());

const root = document.getElementById('app');
if (root) render(<App />, root);

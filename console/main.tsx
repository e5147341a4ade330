import { render } from 'preact';
import { takeToken } from './api.ts';
import { App } from './app.tsx';
import { keepFocusIn } from './focus.ts';

takeToken();
// Pasting a new launch's address into an open tab changes the fragment only, which loads nothing.
addEventListener('hashchange', () => takeToken() && location.reload());

const root = document.getElementById('app');
if (root) {
  keepFocusIn(root);
  render(<App />, root);
}

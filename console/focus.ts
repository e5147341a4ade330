/** When the element that has the focus leaves the page, the focus goes to the card that it was in, or to the heading. */
export function keepFocusIn(root: HTMLElement): void {
  let focused: { element: Element; card: HTMLElement | null } | undefined;
  root.addEventListener('focusin', ({ target }) => {
    if (target instanceof Element) focused = { element: target, card: target.closest('section') };
  });
  new MutationObserver(() => {
    if (!focused || focused.element.isConnected || document.activeElement !== document.body) return;
    const fallback = (focused.card?.isConnected && focused.card.querySelector('h2')) || root.querySelector('h1');
    fallback?.focus({ preventScroll: true });
  }).observe(root, { childList: true, subtree: true });
}

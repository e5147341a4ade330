import type { Page } from 'playwright-core';

/** CodeMirror draws only the lines in view, so its text is read and written as a person would: select all, then copy or paste. */
export function editorOf(page: Page) {
  const box = page.getByRole('textbox', { name: 'Manifest' });
  const clipboard = async (type: 'copy' | 'paste', text = '') => {
    await box.press('ControlOrMeta+a');
    return box.evaluate(
      (element, [type, text]) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData('text/plain', text);
        element.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true }));
        return clipboardData.getData('text/plain');
      },
      [type, text],
    );
  };
  const text = () => clipboard('copy');
  const fill = async (value: string) => void (await clipboard('paste', value));
  return {
    box,
    text,
    fill,
    edit: async (...edits: [from: string, to: string][]) =>
      fill(edits.reduce((edited, [from, to]) => edited.replace(from, to), await text())),
  };
}

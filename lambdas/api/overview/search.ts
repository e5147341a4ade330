export interface Searchable {
  texts: (string | undefined)[];
  /** Each as `key=value`. */
  tags: string[];
}

/** Quotes keep a phrase together. */
const WORD = /(?:[^\s"]|"[^"]*"?)+/g;

/** Every word has to be found, in any case. `key=value` is a whole tag, and `key=` any tag of that key. */
export function searchFor(text: string): (item: Searchable) => boolean {
  const words = (text.toLowerCase().match(WORD) ?? []).map((word) => word.replaceAll('"', ''));
  return (item) => {
    if (words.length === 0) return true;
    const tags = item.tags.map((tag) => tag.toLowerCase());
    const everything = [...item.texts, ...tags].join('\n').toLowerCase();
    return words.every((word) => {
      if (!word.includes('=')) return everything.includes(word);
      return tags.some((tag) => (word.endsWith('=') ? tag.startsWith(word) : tag === word));
    });
  };
}

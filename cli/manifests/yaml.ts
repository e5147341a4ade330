import { Document, isScalar, visit } from 'yaml';
import { printable } from '../output/text.ts';

const WIDEST_INLINE_LIST = 70;

/** Control characters are escaped, which works between double quotes only, and bare curly quotes read as a slip. */
const NEEDS_QUOTES = /[^ -~\p{L}\p{N}]|^<<$/u;

/** A manifest in the style of the examples. Comments can be added to it before `yamlLines`. */
export function yamlDocument(manifest: object): Document {
  // Quoted by the rules of YAML 1.1 too, so that other tools also read `no` and `2027-01-31` as text.
  const document = new Document(manifest, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node) {
      if (NEEDS_QUOTES.test(String(node.value))) node.type = 'QUOTE_DOUBLE';
    },
    Seq(_key, node) {
      node.flow = node.items.every(isScalar) && node.items.join(', ').length <= WIDEST_INLINE_LIST;
    },
    Map(_key, node) {
      node.flow = node.items.length === 1 && (node.has('secret') || node.has('ref'));
    },
  });
  return document;
}

export function yamlLines(document: Document): string[] {
  const text = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  return text.trimEnd().split('\n').map(printable);
}

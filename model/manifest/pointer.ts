/** RFC 6901 pointers into a manifest. */
import { asBlock, own } from '../spec/paths.ts';
import type { Pointer } from './documents.ts';

export function formatPointer(pointer: Pointer): string {
  return pointer.map((segment) => `/${String(segment).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function parsePointer(text: string): Pointer {
  return text
    .split('/')
    .slice(1)
    .map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function pointedAt(document: unknown, pointer: string): unknown {
  const descend = (parent: unknown, segment: string | number): unknown =>
    Array.isArray(parent) ? parent[Number(segment)] : own(asBlock(parent), String(segment));
  return parsePointer(pointer).reduce(descend, document);
}

import { childShape, formatPath, parsePath } from '../spec/paths.ts';
import type { Shape } from '../spec/shape.ts';
import { suggestion } from './spelling.ts';

export function whyNotAField(root: Shape, text: string): string | undefined {
  const path = parsePath(text);
  if (!path) return 'is not a field path; write names joined by dots, and quote a name that has a dot in it';
  let shape = root;
  for (const [depth, segment] of path.entries()) {
    const child = childShape(shape, segment);
    if (child) shape = child;
    else if (depth === 0 && segment === 'spec') return 'a field path starts inside spec; leave out "spec."';
    else if (shape.type !== 'block') return `${formatPath(path.slice(0, depth))} has no fields`;
    else
      return `there is no field ${formatPath(path.slice(0, depth + 1))}; ${suggestion(segment, Object.keys(shape.fields))}`;
  }
  return undefined;
}

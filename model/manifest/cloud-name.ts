import type { Kind } from '../kind.ts';
import { digest } from '../spec/digest.ts';
import type { Manifest } from './envelope.ts';

/** The same for two manifests whose objects the cloud would list under one name, in one place. */
export function cloudNameOf(kind: Kind, { account, region, spec }: Manifest): string {
  return digest([kind.cloud.name, account, region, kind.nameOf(spec)]);
}

export const sharedNameWarning = (other: string): string =>
  `The resource ${other} gives its object the same name in the cloud, so this would be a second one.`;

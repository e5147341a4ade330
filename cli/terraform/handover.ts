import { quoteForShell } from '../session.ts';
import type { Conversion } from './conversion.ts';
import { withoutSubscripts } from './syntax.ts';

/** Two ways to make Terraform forget the objects without destroying them. */
export interface Handover {
  /** Lines of HCL. */
  removed: string[];
  commands: string[];
}

export function handoverOf({ converted, skipped }: Conversion): Handover {
  const addresses = converted.filter(({ exists }) => exists).map(({ address }) => address);
  const leftBehind = new Set(skipped.map(({ address }) => withoutSubscripts(address)));
  // A removed block takes no index, so it would also make Terraform forget an instance that has no manifest.
  const removed = [...new Set(addresses.map(withoutSubscripts))].flatMap((from) =>
    leftBehind.has(from)
      ? [`# Part of ${from} was skipped, so use the commands for it.`]
      : ['removed {', `  from = ${from}`, '  lifecycle { destroy = false }', '}'],
  );
  return { removed, commands: addresses.map((address) => `terraform state rm ${quoteForShell(address)}`) };
}

import { quoteForShell } from '../session.ts';
import type { Converted } from './conversion.ts';
import { withoutSubscripts } from './syntax.ts';

/** Two ways to make Terraform forget the objects without destroying them. */
export interface Handover {
  /** Lines of HCL. */
  removed: string[];
  commands: string[];
}

export function handoverOf(converted: Converted[]): Handover {
  const addresses = converted.filter(({ exists }) => exists).map(({ address }) => address);
  // A removed block takes no index: it covers every instance of a resource.
  const resources = [...new Set(addresses.map(withoutSubscripts))];
  return {
    removed: resources.flatMap((from) => ['removed {', `  from = ${from}`, '  lifecycle { destroy = false }', '}']),
    commands: addresses.map((address) => `terraform state rm ${quoteForShell(address)}`),
  };
}

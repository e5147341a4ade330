import type { Path } from '../../../model/spec/paths.ts';

/** Some nodes of one group, of either version of EMR, in the terms in which ECS sells them. */
export interface Demand {
  /** The field that names the types. */
  path: Path;
  count: number;
  zone: string | undefined;
  /** The most wanted first. */
  types: string[];
  systemDisk: string | undefined;
  prepaid: boolean;
  /** Unset unless they are spot instances. */
  spotStrategy?: string;
  /** EMR buys pay-as-you-go nodes when it gets no spot ones. */
  fallsBack?: boolean;
  /** They may come from reserved capacity, which the public stock does not show. */
  reserved?: boolean;
}

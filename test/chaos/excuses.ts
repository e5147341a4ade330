import type { Cause } from './ledger.ts';

const GONE = /no longer exists|is gone|released before it started/;
const SURPLUS = /Mending it would remove nodes/;
const NAME_TAKEN = /failed with .*(already exists|is taken)/;
const UNDONE = /the change did not last/;

/** What Drover may report in place of converging, by what the run did. docs/fault-campaign.md has the same table. */
const EXCUSES: Record<Cause, RegExp[]> = {
  cancel: [/^Cancelled by /, /Only a replacement can change it/],
  refusal: [/\w+ failed with (InvalidParameter|BadRequest)/],
  'failing build': [/could not buy|BootstrapFailure|OutOfStock|FailedToConnectWithClusterErrorCode/],
  destroyed: [GONE, /there was no sign of it/],
  resized: [SURPLUS, UNDONE, /got \d+ of \d+ new nodes/, /cannot remove Kafka brokers/, /not in the (host )?group/],
  'changed during import': [/It differed when the object was imported/],
  'overdue write': [SURPLUS],
  'overdue create': [/A create landed after Drover had given up on it/, NAME_TAKEN],
  'overdue delete': [GONE],
  loss: [GONE],
  'lagging list': [NAME_TAKEN],
};

export function excuseFor(message: string | null | undefined, causes: Set<Cause>): Cause | undefined {
  return [...causes].find((cause) => EXCUSES[cause].some((pattern) => pattern.test(message ?? '')));
}

import { randomUUID } from 'node:crypto';
import type { PutEventsRequest } from '@aws-sdk/client-eventbridge';
import { arnOf } from '../template.ts';
import type { Observer } from '../trace.ts';
import { AwsError, type Service } from './service.ts';

const MOST_ENTRIES = 10;

/** The local bus has no rules: each event goes to the observer. */
export function eventBusActions(busName: string, observe: Observer): Service {
  return {
    'AWSEvents.PutEvents': {
      permission: 'events:PutEvents',
      resources: ({ Entries = [] }: PutEventsRequest) =>
        Entries.map(({ EventBusName = 'default' }) => arnOf('events', `event-bus/${EventBusName}`)),
      run({ Entries = [] }: PutEventsRequest) {
        if (Entries.length === 0 || Entries.length > MOST_ENTRIES) {
          throw new AwsError('ValidationException', 'A request holds from 1 to 10 entries.');
        }
        // AWS accepts an event for a bus that does not exist, and drops it.
        for (const { DetailType = '', Detail = '{}' } of Entries.filter((entry) => entry.EventBusName === busName)) {
          observe({ type: 'event', detailType: DetailType, detail: JSON.parse(Detail) });
        }
        return { FailedEntryCount: 0, Entries: Entries.map(() => ({ EventId: randomUUID() })) };
      },
    },
  };
}

import pMap from 'p-map';
import { inBatches } from '../../model/batches.ts';
import { EVENT_SOURCE } from '../../model/contract/deployment.ts';
import type { Services } from '../engine/services.ts';
import { CLIENT_SETTINGS, onDemand } from './client-settings.ts';

/** The most that SendMessageBatch and PutEvents take. Both answer 200 even where some entries failed. */
const BATCH = 10;
const BATCHES_AT_ONCE = 10;

const sqs = onDemand(async () => {
  const { SQSClient, SendMessageBatchCommand } = await import('@aws-sdk/client-sqs');
  return { client: new SQSClient({ ...CLIENT_SETTINGS, useQueueUrlAsEndpoint: false }), SendMessageBatchCommand };
});

const eventBridge = onDemand(async () => {
  const { EventBridgeClient, PutEventsCommand } = await import('@aws-sdk/client-eventbridge');
  return { client: new EventBridgeClient(CLIENT_SETTINGS), PutEventsCommand };
});

export function queueOf(QueueUrl: string): Services['enqueue'] {
  return async (messages) => {
    const sendBatch = async (batch: typeof messages): Promise<void> => {
      const { client, SendMessageBatchCommand } = await sqs();
      const Entries = batch.map(({ group, request, delaySeconds }, index) => ({
        Id: String(index),
        MessageGroupId: group,
        DelaySeconds: delaySeconds,
        MessageBody: JSON.stringify(request),
      }));
      const { Failed = [] } = await client.send(new SendMessageBatchCommand({ QueueUrl, Entries }));
      if (Failed.length > 0) throw new Error(`SQS refused ${Failed.length} checks: ${Failed[0]?.Code}`);
    };
    await pMap(inBatches(messages, BATCH), sendBatch, { concurrency: BATCHES_AT_ONCE, stopOnError: false });
  };
}

export function busOf(EventBusName: string): Services['publish'] {
  return async (events) => {
    const { client, PutEventsCommand } = await eventBridge();
    for (const batch of inBatches(events, BATCH)) {
      const Entries = batch.map(({ type, detail }) => ({
        EventBusName,
        Source: EVENT_SOURCE,
        DetailType: type,
        Detail: JSON.stringify(detail),
      }));
      const { FailedEntryCount } = await client.send(new PutEventsCommand({ Entries }));
      if (FailedEntryCount) throw new Error(`EventBridge refused ${FailedEntryCount} events.`);
    }
  };
}

import { createHash, randomUUID } from 'node:crypto';
import type { SendMessageBatchRequest } from '@aws-sdk/client-sqs';
import type { SQSBatchResponse } from 'aws-lambda';
import { arnOf, type Deployed, REGION } from '../template.ts';
import { AwsError, type Service } from './service.ts';

interface Message {
  id: string;
  body: string;
  group: string;
  receives: number;
}

interface QueueOptions {
  queue: Deployed<'AWS::SQS::Queue'>;
  concurrency: number;
  speed: number;
  consume(event: unknown): Promise<unknown>;
  onDeadLetter(body: string): void;
}

const MOST_ENTRIES = 10;
const MOST_DELAY_SECONDS = 900;

const md5 = (text: string): string => createHash('md5').update(text).digest('hex');

/** The queue and its event source mapping. It lives in memory, since the sweep at each start fills it again. */
export class LocalQueue {
  readonly #options: QueueOptions;
  readonly #waiting = new Map<string, Message[]>();
  readonly #inFlight = new Set<Message>();
  #closed = false;

  readonly actions: Service = {
    'AmazonSQS.SendMessageBatch': {
      permission: 'sqs:SendMessage',
      resources: ({ QueueUrl = '' }: SendMessageBatchRequest) => [arnOf('sqs', QueueUrl.replace(/.*\//, ''))],
      run: (input: SendMessageBatchRequest) => this.#send(input),
    },
  };

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  get hasBacklog(): boolean {
    return this.#waiting.size > 0;
  }

  close(): void {
    this.#closed = true;
  }

  #send({ QueueUrl, Entries = [] }: SendMessageBatchRequest): object {
    if (QueueUrl !== this.#options.queue.ref) throw new AwsError('QueueDoesNotExist', `There is no queue ${QueueUrl}.`);
    if (Entries.length === 0) throw new AwsError('EmptyBatchRequest', 'The batch has no entries.');
    if (Entries.length > MOST_ENTRIES) throw new AwsError('TooManyEntriesInBatchRequest', 'A batch holds 10 entries.');
    if (new Set(Entries.map(({ Id }) => Id)).size < Entries.length) {
      throw new AwsError('BatchEntryIdsNotDistinct', 'Two entries have the same id.');
    }
    if (Entries.some(({ DelaySeconds = 0 }) => DelaySeconds > MOST_DELAY_SECONDS)) {
      throw new AwsError('InvalidParameterValue', `A delay is at most ${MOST_DELAY_SECONDS} seconds.`);
    }
    const Successful = Entries.map(({ Id, MessageBody = '', MessageGroupId = '', DelaySeconds = 0 }) => {
      const message = { id: randomUUID(), body: MessageBody, group: MessageGroupId, receives: 0 };
      this.#enqueueAfter(DelaySeconds, message);
      return { Id, MessageId: message.id, MD5OfMessageBody: md5(MessageBody) };
    });
    return { Successful, Failed: [] };
  }

  #enqueueAfter(seconds: number, message: Message): void {
    const milliseconds = (seconds * 1000) / this.#options.speed;
    if (milliseconds > 0) setTimeout(() => this.#enqueue(message), milliseconds).unref();
    else this.#enqueue(message);
  }

  #enqueue(message: Message): void {
    const group = this.#waiting.get(message.group) ?? [];
    group.push(message);
    this.#waiting.set(message.group, group);
    this.#dispatch();
  }

  /** As in a fair queue, the group with the fewest messages in flight goes first. */
  #take(): Message | undefined {
    const load = (group: string): number => [...this.#inFlight].filter((each) => each.group === group).length;
    const [quietest] = [...this.#waiting].sort(([one], [other]) => load(one) - load(other));
    if (!quietest) return undefined;
    const [group, messages] = quietest;
    if (messages.length === 1) this.#waiting.delete(group);
    return messages.shift();
  }

  #dispatch(): void {
    while (!this.#closed && this.#inFlight.size < this.#options.concurrency) {
      const message = this.#take();
      if (!message) return;
      this.#inFlight.add(message);
      void this.#deliver(message).then((done) => {
        this.#inFlight.delete(message);
        if (!done) this.#redrive(message);
        this.#dispatch();
      });
    }
  }

  async #deliver(message: Message): Promise<boolean> {
    message.receives += 1;
    const record = {
      messageId: message.id,
      receiptHandle: randomUUID(),
      body: message.body,
      md5OfBody: md5(message.body),
      attributes: { ApproximateReceiveCount: `${message.receives}`, MessageGroupId: message.group },
      messageAttributes: {},
      eventSource: 'aws:sqs',
      eventSourceARN: this.#options.queue.arn,
      awsRegion: REGION,
    };
    return this.#options.consume({ Records: [record] }).then(
      (reply) => !(reply as SQSBatchResponse | null)?.batchItemFailures?.length,
      () => false,
    );
  }

  #redrive(message: Message): void {
    const { queue, onDeadLetter } = this.#options;
    if (this.#closed) return;
    if (message.receives === queue.RedrivePolicy?.maxReceiveCount) onDeadLetter(message.body);
    else this.#enqueueAfter(queue.VisibilityTimeout, message);
  }
}

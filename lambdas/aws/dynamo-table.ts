import { DescribeTableCommand, type DynamoDBClient } from '@aws-sdk/client-dynamodb';
import {
  BatchGetCommand,
  DeleteCommand,
  DynamoDBDocumentClient,
  GetCommand,
  PutCommand,
  type PutCommandInput,
  QueryCommand,
} from '@aws-sdk/lib-dynamodb';
import { inBatches } from '../../model/batches.ts';
import { TABLE_LAYOUT } from '../../model/contract/deployment.ts';
import { type Expected, FLEET, type Item, type Key, type Range, type Slice, type Table } from '../store/table.ts';
import { isNamed } from './client-settings.ts';

type Condition = Pick<PutCommandInput, 'ConditionExpression' | 'ExpressionAttributeValues'>;

const KEYS_PER_BATCH = 100;

/** The SDK resends a write whose reply was lost. Finding its own revision, it succeeds again. */
function conditionOf(expected: Expected, own: string): Condition {
  if (expected === 'anything') return {};
  return expected === 'absent'
    ? { ConditionExpression: 'attribute_not_exists(pk) OR rev = :own', ExpressionAttributeValues: { ':own': own } }
    : { ConditionExpression: 'rev IN (:old, :own)', ExpressionAttributeValues: { ':old': expected.rev, ':own': own } };
}

async function held(write: Promise<unknown>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (isNamed(error, 'ConditionalCheckFailedException')) return false;
    throw error;
  }
}

export class DynamoTable implements Table {
  readonly #client: DynamoDBClient;
  readonly #documents: DynamoDBDocumentClient;
  readonly #name: string;

  constructor(client: DynamoDBClient, name: string) {
    this.#client = client;
    this.#documents = DynamoDBDocumentClient.from(client);
    this.#name = name;
  }

  async get(key: Key): Promise<Item | undefined> {
    const reply = await this.#documents.send(new GetCommand({ TableName: this.#name, Key: key, ConsistentRead: true }));
    return reply.Item as Item | undefined;
  }

  async getMany(keys: Key[]): Promise<Item[]> {
    const batches = inBatches(keys, KEYS_PER_BATCH).map(async (Keys) => {
      const reply = await this.#documents.send(
        new BatchGetCommand({ RequestItems: { [this.#name]: { Keys, ConsistentRead: true } } }),
      );
      // Read singly, the keys that it left over get the SDK's own backing off.
      const left = (reply.UnprocessedKeys?.[this.#name]?.Keys ?? []) as Key[];
      const rest = await Promise.all(left.map((key) => this.get(key)));
      return [...((reply.Responses?.[this.#name] ?? []) as Item[]), ...rest.filter((item) => item !== undefined)];
    });
    return (await Promise.all(batches)).flat();
  }

  put(item: Item, expected: Expected): Promise<boolean> {
    return held(
      this.#documents.send(new PutCommand({ TableName: this.#name, Item: item, ...conditionOf(expected, item.rev) })),
    );
  }

  delete(key: Key, expected: Expected): Promise<boolean> {
    return held(
      this.#documents.send(new DeleteCommand({ TableName: this.#name, Key: key, ...conditionOf(expected, 'none') })),
    );
  }

  query(pk: string, range: Range): Promise<Slice<Item>> {
    return this.#slice(TABLE_LAYOUT.partitionKey, pk, range, { ConsistentRead: true });
  }

  queryFleet(range: Range): Promise<Slice<{ sk: string; summary: string }>> {
    return this.#slice(TABLE_LAYOUT.index.partitionKey, FLEET, range, { IndexName: TABLE_LAYOUT.index.name });
  }

  async identity(): Promise<string> {
    const { Table: table } = await this.#client.send(new DescribeTableCommand({ TableName: this.#name }));
    return `${table?.TableId} ${table?.CreationDateTime?.toISOString()}`;
  }

  async #slice<Entry>(
    attribute: string,
    partition: string,
    { after, limit, descending }: Range,
    source: object,
  ): Promise<Slice<Entry>> {
    const bound = after === undefined ? '' : ` AND sk ${descending ? '<' : '>'} :after`;
    const reply = await this.#documents.send(
      new QueryCommand({
        TableName: this.#name,
        KeyConditionExpression: `${attribute} = :partition${bound}`,
        ExpressionAttributeValues: { ':partition': partition, ...(after !== undefined && { ':after': after }) },
        ScanIndexForward: !descending,
        Limit: limit,
        ...source,
      }),
    );
    return { items: (reply.Items ?? []) as Entry[], last: reply.LastEvaluatedKey?.sk };
  }
}

import { CfnOutput } from 'aws-cdk-lib';
import type { RestApi } from 'aws-cdk-lib/aws-apigateway';
import type { IAlarm } from 'aws-cdk-lib/aws-cloudwatch';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IEventBus } from 'aws-cdk-lib/aws-events';
import type { IManagedPolicy, IRole } from 'aws-cdk-lib/aws-iam';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { deliverAccounts } from './accounts.ts';
import { acknowledgeFindings } from './acknowledgements.ts';
import { createApi, createCallerPolicies, endpointOf } from './api.ts';
import { loadPrices, loadRules } from './config.ts';
import { grantCredentials } from './credentials.ts';
import { createFunctions } from './functions.ts';
import { createIdentities } from './identities.ts';
import { createLayeredFile } from './layers.ts';
import { createMachines } from './machines.ts';
import { monitor } from './monitoring.ts';
import { connectToVpc } from './network.ts';
import { type ControlPlaneProps, configOf } from './props.ts';
import { createBus, createQueues, createTable } from './storage.ts';
import { createTopic, scheduleChecks } from './triggers.ts';

/** All of Drover: its API, table, functions, state machines, schedule and alarms. */
export class ControlPlane extends Construct {
  /** What the CLI takes as `--endpoint`. */
  readonly endpoint: string;
  readonly api: RestApi;
  readonly table: ITable;
  /** Carries Drover's events, for rules of your own. */
  readonly eventBus: IEventBus;
  /** There only with `notifications`. */
  readonly topic: ITopic | undefined;
  /** For callers who may read and plan. */
  readonly readerPolicy: IManagedPolicy;
  /** For callers who may also apply, delete, hold and store secrets. */
  readonly operatorPolicy: IManagedPolicy;
  /** What keyless accounts trust to read. There only with `keyless`, or an account that has `federation`. */
  readonly readerRole: IRole | undefined;
  /** What they trust to write. Only the `send` function can assume it. */
  readonly writerRole: IRole | undefined;
  readonly alarms: IAlarm[];

  constructor(scope: Construct, id: string, props: ControlPlaneProps) {
    super(scope, id);
    const config = configOf(this, props);
    this.table = createTable(this, config);
    this.eventBus = createBus(this, config);
    const queues = createQueues(this, config);
    const accounts = deliverAccounts(this, config);
    const credentials = grantCredentials(this, config, accounts);
    const rules = config.rules ? createLayeredFile(this, 'Rules', config, loadRules(config.rules)) : undefined;
    const prices = config.prices ? createLayeredFile(this, 'Prices', config, loadPrices(config.prices)) : undefined;
    const shared = {
      table: this.table,
      checks: queues.checks,
      bus: this.eventBus,
      accounts,
      credentials,
      rules,
      prices,
    };
    const functions = createFunctions(this, config, shared);
    connectToVpc(this, config, functions);
    const identities = createIdentities(this, config, functions);
    this.readerRole = identities?.reader;
    this.writerRole = identities?.writer;
    const machines = createMachines(this, config, functions);
    scheduleChecks(this, config, functions, queues);
    this.topic = createTopic(this, config, this.eventBus, queues);

    this.api = createApi(this, config, functions.api);
    this.endpoint = endpointOf(this.api, config);
    const { reader, operator } = createCallerPolicies(this, this.api);
    this.readerPolicy = reader;
    this.operatorPolicy = operator;
    this.alarms = monitor(this, config, { api: this.api, functions, machines, queues, topic: this.topic });
    acknowledgeFindings({
      api: this.api,
      callerPolicies: [reader, operator],
      credentialPolicies: credentials.policies,
      functions,
      identities,
      machines,
      queues,
    });
    this.#addOutputs();
  }

  #addOutputs(): void {
    const outputs = {
      Endpoint: this.endpoint,
      ReaderPolicyArn: this.readerPolicy.managedPolicyArn,
      OperatorPolicyArn: this.operatorPolicy.managedPolicyArn,
      ReaderRoleArn: this.readerRole?.roleArn,
      WriterRoleArn: this.writerRole?.roleArn,
      TableName: this.table.tableName,
      EventBusName: this.eventBus.eventBusName,
      TopicArn: this.topic?.topicArn,
    };
    for (const [id, value] of Object.entries(outputs)) {
      if (value) new CfnOutput(this, id, { value });
    }
  }
}

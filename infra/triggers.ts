import { Duration, Stack } from 'aws-cdk-lib';
import { type IEventBus, Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction, SnsTopic } from 'aws-cdk-lib/aws-events-targets';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { SqsDestination } from 'aws-cdk-lib/aws-lambda-destinations';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { type ITopic, Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import type { Construct } from 'constructs';
import { EVENT_SOURCE, type EventType } from '../model/contract/deployment.ts';
import { type Config, checkIntervalSeconds } from './config.ts';
import type { Functions } from './functions.ts';
import type { Queues } from './storage.ts';

function notifiedEvents({ rules }: Config): EventType[] {
  return ['Operation Failed', 'Drift Found', ...(rules ? (['Approval Requested'] as const) : [])];
}

/** The schedule runs the sweep, which fills the queue, which runs the checks. */
export function scheduleChecks(scope: Construct, config: Config, { sweep, check }: Functions, queues: Queues): void {
  const interval = Duration.seconds(checkIntervalSeconds(config));
  new Rule(scope, 'Schedule', {
    description: 'Queues a check of every Drover resource.',
    schedule: Schedule.rate(interval),
    targets: [new LambdaFunction(sweep, { deadLetterQueue: queues.eventDeadLetters, maxEventAge: interval })],
  });
  // The next sweep does all that a late one would.
  sweep.configureAsyncInvoke({
    retryAttempts: 1,
    maxEventAge: interval,
    onFailure: new SqsDestination(queues.eventDeadLetters),
  });
  check.addEventSource(
    new SqsEventSource(queues.checks, {
      batchSize: 1,
      reportBatchItemFailures: true,
      maxConcurrency: config.check_concurrency,
    }),
  );
}

export function createTopic(scope: Construct, config: Config, bus: IEventBus, queues: Queues): ITopic | undefined {
  if (!config.notifications) return undefined;
  const topic = new Topic(scope, 'Notifications', { displayName: config.name, enforceSSL: true });
  // A policy of our own replaces the default one, which is what lets the account's alarms publish.
  topic.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
      actions: ['sns:Publish'],
      resources: [topic.topicArn],
      conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(scope).account } },
    }),
  );
  for (const email of new Set(config.notifications.emails)) topic.addSubscription(new EmailSubscription(email));
  new Rule(scope, 'Notify', {
    description: "Sends Drover's failed operations and drift to its topic.",
    eventBus: bus,
    eventPattern: { source: [EVENT_SOURCE], detailType: notifiedEvents(config) },
    targets: [new SnsTopic(topic, { deadLetterQueue: queues.eventDeadLetters })],
  });
  return topic;
}

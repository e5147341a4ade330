// Holds the synthesized template to AWS's quotas, with as many accounts as a large company has.
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Stack } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import { beforeAll, describe, expect, test } from 'vitest';
import { built } from '../../bin/built.js';
import { ControlPlane } from '../../infra/index.ts';
import { arnOf, resourcesOf } from '../../local/template.ts';
import { checkedApp, inOwnApp, newApp, violationsOf } from './apps.ts';
import { allows, grantsOfFunction } from './iam.ts';

/** From the quota pages of Lambda, IAM and CloudFormation. IAM does not count white space. */
const QUOTAS = {
  environmentBytes: 4096,
  inlinePoliciesOfRole: 10_240,
  managedPolicy: 6144,
  managedPoliciesOfRole: 10,
  trustPolicy: 2048,
  roleName: 64,
  templateBytes: 1_000_000,
  resources: 500,
  outputs: 200,
};

const LONGEST = {
  name: 'n'.repeat(32),
  existing_table: 't'.repeat(255),
  vpc: { subnet_ids: ['subnet-0123abcd'], security_group_ids: ['sg-0123abcd'] },
};
const READ = 'secretsmanager:GetSecretValue';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(`team-${1000 + index}`));
const withSecrets = (count, secretOf) =>
  times(count, (name) => ({ name, cloud: 'alicloud', credential_secret: secretOf(name) }));
const completeArn = (name) => arnOf('secretsmanager', `secret:${name}-AbC123`);

/** A value's length as JSON, with the longest partition, region and host in place of the local stack's. */
const sizeOf = (value) =>
  JSON.stringify(value)
    .replaceAll('arn:aws:', 'arn:aws-us-gov:')
    .replaceAll('us-east-1', 'ap-southeast-1')
    .replaceAll('http://127.0.0.1', 'https://sqs.cn-northwest-1.amazonaws.com.cn').length;

function expectWithinQuotas(template, templateBytes) {
  const all = (type) => resourcesOf(template, type);
  const roles = all('AWS::IAM::Role');
  const attached = (type, { ref }) => all(type).filter(({ Roles }) => Roles?.includes(ref));
  const inlineSize = (role) =>
    [...(role.Policies ?? []), ...attached('AWS::IAM::Policy', role)].reduce(
      (sum, { PolicyDocument }) => sum + sizeOf(PolicyDocument),
      0,
    );
  const used = {
    environmentBytes: all('AWS::Lambda::Function').map(({ Environment }) => sizeOf(Environment.Variables)),
    inlinePoliciesOfRole: roles.map(inlineSize),
    managedPolicy: all('AWS::IAM::ManagedPolicy').map(({ PolicyDocument }) => sizeOf(PolicyDocument)),
    managedPoliciesOfRole: roles.map(
      (role) => (role.ManagedPolicyArns?.length ?? 0) + attached('AWS::IAM::ManagedPolicy', role).length,
    ),
    trustPolicy: roles.map(({ AssumeRolePolicyDocument }) => sizeOf(AssumeRolePolicyDocument)),
    roleName: roles.map(({ RoleName = '' }) => sizeOf(RoleName)),
    templateBytes: [templateBytes],
    resources: [Object.keys(template.Resources).length],
    outputs: [Object.keys(template.Outputs).length],
  };
  for (const [quota, most] of Object.entries(QUOTAS)) expect(Math.max(...used[quota]), quota).toBeLessThanOrEqual(most);
}

function synthesize(props, app = newApp()) {
  const stack = new Stack(app, 'Platform');
  const template = inOwnApp({ ...LONGEST, ...props }, stack);
  expectWithinQuotas(template, statSync(join(app.outdir, stack.templateFile)).size);
  const mayRead = (name) => {
    const grants = grantsOfFunction(template, name).filter(({ action }) => action === READ);
    return (secret) => allows(grants, READ, secret.startsWith('arn:') ? secret : completeArn(secret));
  };
  const warnings = Annotations.fromStack(stack).findWarning('*', Match.stringLikeRegexp('credential secrets'));
  return { app, template, mayRead, warnings: warnings.map(({ entry }) => entry.data) };
}

describe('500 accounts with secrets by name', () => {
  const secretOf = (name) => `drover/credentials/${name}`;
  const accounts = withSecrets(500, secretOf);
  let stack: ReturnType<typeof synthesize>;
  beforeAll(() => {
    stack = synthesize({ accounts, keyless: true }, checkedApp());
  });

  test('pass cdk-nag and the validation of the template', () => {
    expect(violationsOf(stack.app)).toEqual([]);
  });

  test('are each granted to the functions that call clouds, and no other secret is', () => {
    for (const name of ['api', 'plan', 'send', 'poll', 'check']) {
      expect(times(501, secretOf).filter(stack.mayRead(name))).toEqual(times(500, secretOf));
    }
    for (const name of ['finish', 'sweep']) expect(times(500, secretOf).filter(stack.mayRead(name))).toEqual([]);
    expect(stack.warnings).toEqual([]);
  });

  test("are listed by the built API function, from the stack's layer", () => {
    const [layer] = resourcesOf(stack.template, 'AWS::Lambda::LayerVersion');
    const functions = resourcesOf(stack.template, 'AWS::Lambda::Function');
    expect(functions.map(({ Layers }) => Layers)).toEqual(Array(7).fill([layer.ref]));

    const { files } = JSON.parse(readFileSync(join(stack.app.outdir, 'Platform.assets.json'), 'utf8'));
    const opt = files[basename(layer.Content.S3Key, '.zip')].source.path;
    const { Variables } = functions.find(({ Handler }) => Handler === 'api.handler').Environment;
    const env = {
      ...Variables,
      DROVER_ACCOUNTS_FILE: Variables.DROVER_ACCOUNTS_FILE.replace(/^\/opt/, opt),
      AWS_REGION: 'eu-west-1',
      AWS_EC2_METADATA_DISABLED: 'true',
      NODE_NO_WARNINGS: '1',
      POWERTOOLS_LOG_LEVEL: 'SILENT',
    };
    const event = {
      httpMethod: 'GET',
      resource: '/v1/accounts',
      path: '/v1/accounts',
      headers: {},
      requestContext: { identity: {} },
    };
    const program = `const { handler } = await import('${pathToFileURL(join(built('handlers'), 'api', 'api.mjs'))}');
      console.log((await handler(${JSON.stringify(event)}, { getRemainingTimeInMillis: () => 29_000 })).body);`;
    const printed = execFileSync(process.execPath, ['--input-type=module', '-e', program], { env, encoding: 'utf8' });
    expect(JSON.parse(printed).items.map(({ name }) => name)).toEqual(accounts.map(({ name }) => name));
  });
});

test('500 accounts with ARNs and a key each fit, and every secret is granted by itself', () => {
  const secretOf = (name) => `arn:aws-cn:secretsmanager:cn-northwest-1:111122223333:secret:drover/keys/${name}-AbC123`;
  const keys = times(500, (name) => `arn:aws-cn:kms:cn-northwest-1:111122223333:key/0123abcd-0123-abcd-0123-${name}`);
  const accounts = withSecrets(500, secretOf);
  const { template, mayRead } = synthesize({ accounts, credential_keys: keys });
  expect(times(501, secretOf).filter(mayRead('send'))).toEqual(times(500, secretOf));
  const grants = grantsOfFunction(template, 'send').filter(({ action }) => action === 'kms:Decrypt');
  expect(keys.filter((key) => !allows(grants, 'kms:Decrypt', key))).toEqual([]);
});

test('where names are too long to list, only the fullest folder is granted whole, with a warning', () => {
  const crowded = (name) => `platform/data-clusters/production/alibaba-cloud-access-key-of-${name}`;
  const sparse = (name) => `platform/data-clusters/staging/${name}`;
  const accounts = [
    ...withSecrets(450, crowded),
    ...withSecrets(50, sparse).map((account) => ({ ...account, cloud: 'azure' })),
  ];
  const { mayRead, warnings } = synthesize({ accounts });
  expect(times(451, crowded).filter(mayRead('send'))).toHaveLength(451);
  expect(times(51, sparse).filter(mayRead('send'))).toEqual(times(50, sparse));
  expect(warnings).toEqual([expect.stringContaining('may read platform/data-clusters/production/*.')]);
});

test('secrets that neither fit nor share a folder are refused, with the way out', () => {
  const accounts = withSecrets(500, (name) => `${'long-'.repeat(12)}${name}`);
  const stack = new Stack(newApp(), 'Platform');
  expect(() => new ControlPlane(stack, 'Drover', { accounts })).toThrow('Name them under one folder');
});

test('500 keyless accounts with certificates fit, and need no policy for secrets', () => {
  const id = '01234567-89ab-4def-8123-456789abcdef';
  const writer = '77777777-7777-4777-8777-777777777777';
  const federation = { tenant_id: id, subscription_id: id, reader_client_id: id, writer_client_id: writer };
  const accounts = times(500, (name) => ({ name, cloud: 'azure', federation, ca_certificate: 'c'.repeat(2000) }));
  expect(resourcesOf(synthesize({ accounts }).template, 'AWS::IAM::ManagedPolicy')).toHaveLength(2);
});

test.each([
  [3200, { keyless: false }],
  [2940, { keyless: true }],
  [2880, { keyless: true, rules: 'examples/fleet/rules.yaml' }],
  [2820, { keyless: true, rules: 'examples/fleet/rules.yaml', prices: 'examples/fleet/prices.yaml' }],
])('%i bytes of accounts stay in the environment, with %o', (bytes, props) => {
  const accounts = withSecrets(26, (name) => `k/${name}`).map((account) => ({ ...account, read_only: false }));
  accounts[0].credential_secret += 'x'.repeat(bytes - JSON.stringify(JSON.stringify(accounts)).length);
  expect(JSON.stringify(synthesize({ accounts, ...props }).template)).not.toContain('DROVER_ACCOUNTS_FILE');
});

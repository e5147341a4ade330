import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Stack } from 'aws-cdk-lib';
import { afterAll, describe, expect, test } from 'vitest';
import { built } from '../../bin/built.js';
import { loadConfig, loadRules, SetupError } from '../../infra/config.ts';
import { ControlPlane } from '../../infra/index.ts';
import { resourcesOf } from '../../local/template.ts';
import { checkedApp, inOwnApp, newApp, violationsOf } from './apps.ts';

const RULES = 'examples/fleet/rules.yaml';
const ADMIN = 'arn:aws:sts::111122223333:assumed-role/platform/ann';
const OUTSIDER = 'arn:aws:sts::111122223333:assumed-role/intern/eve';
const accounts = [{ name: 'default', cloud: 'alicloud', credential_secret: 'keys/alicloud' }];

const folder = mkdtempSync(join(tmpdir(), 'drover-rules-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, text) {
  mkdirSync(join(folder, name, '..'), { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const notified = (template) =>
  resourcesOf(template, 'AWS::Events::Rule').flatMap(({ EventPattern }) => EventPattern?.['detail-type'] ?? []);

describe('the setting', () => {
  test('is relative to the config file, unless it is absolute', () => {
    const rulesOf = (rules) => loadConfig(file('deploy/config.json', JSON.stringify({ accounts, rules }))).rules;
    expect(rulesOf('../rules.yaml')).toBe(join(folder, 'rules.yaml'));
    expect(rulesOf('/etc/drover/rules.yaml')).toBe('/etc/drover/rules.yaml');
  });

  test('a bad file stops the synth with every problem and its line', () => {
    const path = file('bad.yaml', 'admins: [platform]\nguardrails:\n  - name: small\n    require: nodez < 5\n');
    const rules = relative('.', path);
    const synth = () => new ControlPlane(new Stack(newApp(), 'Platform'), 'Drover', { accounts, rules });
    expect(synth).toThrow(SetupError);
    expect(synth).toThrow(/bad\.yaml:1: admins\.0: must be the ARN.*\n.*bad\.yaml:4: guardrails\.0\.require: .*nodez/);
  });

  test.each([
    ['missing', () => join(folder, 'absent.yaml'), 'absent.yaml: there is no such file'],
    ['empty', () => file('empty.yaml', '# later\n'), 'empty.yaml:1: the file is empty'],
  ])('a file that is %s is not taken for no rules', (_, path, message) => {
    expect(() => loadRules(path())).toThrow(message);
  });

  test('without it, the stack has no layer, variable or notification for rules', () => {
    const template = inOwnApp({ accounts, notifications: {} });
    expect(JSON.stringify(template)).not.toMatch(/Layer|DROVER_RULES_FILE/);
    expect(notified(template)).toEqual(['Operation Failed', 'Drift Found']);
  });
});

describe('a stack with rules', () => {
  const app = checkedApp();
  const template = inOwnApp({ accounts, rules: RULES, notifications: {} }, new Stack(app, 'Platform'));
  const [layer] = resourcesOf(template, 'AWS::Lambda::LayerVersion');
  const functions = resourcesOf(template, 'AWS::Lambda::Function');

  /** Runs the deployed bundle on the deployed variables, with `opt` where Lambda would unpack the layer. */
  function callApi(userArn, headers, opt = undefined) {
    const { files } = JSON.parse(readFileSync(join(app.outdir, 'Platform.assets.json'), 'utf8'));
    const unpacked = opt ?? files[basename(layer.Content.S3Key, '.zip')].source.path;
    const { Variables } = functions.find(({ Handler }) => Handler === 'api.handler').Environment;
    const env = {
      ...Variables,
      DROVER_RULES_FILE: Variables.DROVER_RULES_FILE.replace(/^\/opt/, unpacked),
      AWS_REGION: 'eu-west-1',
      AWS_ENDPOINT_URL: 'http://127.0.0.1:1',
      AWS_ACCESS_KEY_ID: 'dummy',
      AWS_SECRET_ACCESS_KEY: 'dummy',
      AWS_EC2_METADATA_DISABLED: 'true',
      NODE_NO_WARNINGS: '1',
      POWERTOOLS_LOG_LEVEL: 'SILENT',
    };
    const event = { httpMethod: 'GET', resource: '/v1/accounts', headers, requestContext: { identity: { userArn } } };
    const program = `const { handler } = await import('${pathToFileURL(join(built('handlers'), 'api', 'api.mjs'))}');
      console.log((await handler(${JSON.stringify(event)}, { getRemainingTimeInMillis: () => 29_000 })).body);`;
    return spawnSync(process.execPath, ['--input-type=module', '-e', program], { env, encoding: 'utf8' });
  }

  test('passes cdk-nag and the validation of the template', () => {
    expect(violationsOf(app)).toEqual([]);
  });

  test('gives them to the API function alone', () => {
    const given = functions.filter(({ Layers, Environment }) => Layers || Environment.Variables.DROVER_RULES_FILE);
    expect(given.map(({ Handler, Layers }) => [Handler, Layers])).toEqual([['api.handler', [layer.ref]]]);
  });

  test('tells its topic of each request for an approval', () => {
    expect(notified(template)).toContain('Approval Requested');
  });

  test('takes the caller from IAM alone, whoever X-Drover-Caller names', () => {
    const answerTo = (userArn, named) => JSON.parse(callApi(userArn, { 'X-Drover-Caller': named }).stdout);
    expect(answerTo(OUTSIDER, ADMIN)).toMatchObject({ code: 'forbidden', detail: expect.stringContaining(OUTSIDER) });
    expect(answerTo(ADMIN, OUTSIDER).items).toHaveLength(1);
  });

  test('answers nobody if its rules cannot be read', () => {
    const { status, stdout, stderr } = callApi(OUTSIDER, {}, folder);
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/ENOENT.*drover-rules\.json/);
  });
});

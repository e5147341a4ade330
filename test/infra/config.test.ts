import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadConfig } from '../../infra/config.ts';

const folder = mkdtempSync(join(tmpdir(), 'drover config '));
afterAll(() => rmSync(folder, { recursive: true }));

const file = join(folder, 'config.yaml');
const CLEAN = 'accounts:\n  - name: prod\n    cloud: azure\n    credential_secret: keys/azure\n';

function load(text) {
  writeFileSync(file, text);
  return loadConfig(file);
}

test('fills in the defaults', () => {
  expect(load(CLEAN)).toEqual({
    name: 'drover',
    accounts: [{ name: 'prod', cloud: 'azure', credential_secret: 'keys/azure', read_only: false }],
    check_interval: '5m',
    full_check_interval: '1h',
    check_concurrency: 20,
    log_retention_days: 30,
    api: { requests_per_second: 100, burst: 200, logging_role: true },
    credential_keys: [],
  });
});

test.each([
  ['a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['JSON', '{"accounts": [{"name": "prod", "cloud": "azure", "credential_secret": "keys/azure", "read_only": false}]}'],
  ['comments and an empty document', `# ours\n---\n${CLEAN}---\n`],
  ["a cloud's name in capitals", CLEAN.replace('azure', 'Azure')],
])('%s reads as a clean file does', (_, text) => {
  expect(load(text)).toEqual(load(CLEAN));
});

test.each([
  [
    'a misspelt safeguard',
    `${CLEAN}    readonly: true\n`,
    ':5: accounts.0.readonly: unknown field; did you mean read_only?',
  ],
  ['an interval in seconds', `${CLEAN}check_interval: 90s\n`, ':5: check_interval: must be whole minutes'],
  ['an interval with no unit', `${CLEAN}check_interval: 5\n`, ':5: check_interval: must be whole minutes'],
  ['a retention that AWS lacks', `${CLEAN}log_retention_days: 10\n`, ':5: log_retention_days: must be one of 1, 3'],
  ['a name that EventBridge reserves', `${CLEAN}name: default\n`, ':5: name: must be up to 32'],
  ['a repeated account', CLEAN + CLEAN.replace('accounts:\n', ''), ':5: accounts.1.name: repeats prod'],
  [
    'a credential that manifests could read',
    CLEAN.replace('keys/', 'drover/secrets/'),
    ':4: accounts.0.credential_secret: must not be under drover/secrets/',
  ],
  [
    'the same by ARN',
    CLEAN.replace('keys/', 'arn:aws:secretsmanager:eu-west-1:111122223333:secret:drover/secrets/'),
    'must not be under drover/secrets/',
  ],
  ['a wildcard for a credential', CLEAN.replace('keys/azure', 'keys/*'), 'must be the name or ARN'],
  [
    'an endpoint in clear text',
    `${CLEAN}    endpoint: http://example.com\n`,
    ':5: accounts.0.endpoint: must be an https URL',
  ],
  [
    "another cloud's setting",
    `${CLEAN}    international: true\n`,
    ':5: accounts.0.international: is for tencentcloud only',
  ],
  ['a VPC with no security group', `${CLEAN}vpc: { subnet_ids: [subnet-0123abcd] }\n`, ':5: vpc.security_group_ids'],
  ["a VPC's id for an endpoint's", `${CLEAN}api: { vpc_endpoint_ids: [vpc-0123abcd] }\n`, 'such as vpce-0123abcd'],
  ['a tab', 'accounts:\n\t- name: prod\n', ':2: a tab is used for indentation'],
  ['two documents', `${CLEAN}---\n${CLEAN}`, ':6: a second document starts here'],
  ['an empty file', '', ': the file is empty'],
  ['plain text', 'hello', ':1: must be one block of fields'],
])('%s is refused with its line', (_, text, message) => {
  expect(() => load(text)).toThrow(message);
});

test('reports every problem at once', () => {
  expect(() => load(`${CLEAN}check_interval: 0m\ncheck_concurrency: 1\n`)).toThrow(
    /:5: check_interval.*\n.*:6: check_concurrency/,
  );
});

test('names a file that is missing', () => {
  expect(() => loadConfig(join(folder, 'absent.yaml'))).toThrow('absent.yaml: there is no such file');
});

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadConfig, loadPrices } from '../../infra/config.ts';
import { resourcesOf } from '../../local/template.ts';
import { inOwnApp } from './apps.ts';

const accounts = [{ name: 'default', cloud: 'alicloud', credential_secret: 'keys/alicloud' }];
const folder = mkdtempSync(join(tmpdir(), 'drover-prices-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

test('the price file is found from the config file', () => {
  const config = file('config.json', JSON.stringify({ accounts, prices: 'prices.yaml' }));
  expect(loadConfig(config).prices).toBe(join(folder, 'prices.yaml'));
});

test('a bad one is refused with each problem and its line', () => {
  const path = file(
    'bad.yaml',
    'prices:\n  - { cloud: azure, machine: A }\n  - { cloud: azure, machine: B, hourly: 1 }\n',
  );
  expect(() => loadPrices(path)).toThrow(
    /bad\.yaml:2: prices\.0: needs one of.*\n.*bad\.yaml:3: prices\.1: needs a currency/,
  );
});

test('it goes to the API function alone', () => {
  const template = inOwnApp({ accounts, prices: 'examples/fleet/prices.yaml' });
  const [layer] = resourcesOf(template, 'AWS::Lambda::LayerVersion');
  const given = resourcesOf(template, 'AWS::Lambda::Function').filter(({ Layers }) => Layers);
  expect(given).toMatchObject([
    {
      Handler: 'api.handler',
      Layers: [layer.ref],
      Environment: { Variables: { DROVER_PRICES_FILE: '/opt/drover-prices.json' } },
    },
  ]);
});

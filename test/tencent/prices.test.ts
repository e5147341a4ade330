import { expect, test } from 'vitest';
import { PERMISSIONS } from '../../clouds/tencentcloud/tke/least-permissions.ts';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { useWire } from './wire.ts';

const wire = useWire();

const OFFERS = 'DescribeZoneInstanceConfigInfos';
const INQUIRY = 'InquiryPriceCreateDisks';
const PRICED = { currency: 'CNY', hourly: expect.any(Number) };

const machine = (rest) => ({ type: 'machine', name: 'S5.LARGE8', payment: 'hourly', ...rest });
const disk = (rest) => ({ type: 'disk', name: 'CLOUD_PREMIUM', payment: 'hourly', gb: 50, ...rest });
const ask = (...articles) => NODE_POOL.billing.pricesOf(wire.client, articles);
const since = (text) => ({ reason: expect.stringContaining(text) });
const actions = () => wire.simulation.calls.map(({ action }) => action).sort();

/** Replaces the simulator's answer to each request for which `answer` returns one. */
function answerWith(answer) {
  wire.simulation.intercept = (call, { body }) => {
    const members = answer(body);
    if (members) call.run = () => ({ status: 200, body: { Response: { ...members, RequestId: 'request' } } });
  };
}

test('all machines share one call, and a client that may not write can make every call', async () => {
  wire.client = await wire.connect({ writable: false });
  const prices = await ask(machine(), disk(), machine({ payment: 'spot' }), machine({ name: 'SA2.MEDIUM4' }));

  expect(prices).toEqual([PRICED, PRICED, PRICED, PRICED]);
  expect(prices[2].hourly).toBeLessThan(prices[0].hourly);
  expect([actions(), wire.writes()]).toEqual([[OFFERS, INQUIRY], []]);
  expect(PERMISSIONS.read).toContain(`cbs:${INQUIRY}`);
});

test('a call asks about at most 100 types', async () => {
  const machines = Array.from({ length: 101 }, (_, index) => machine({ name: `S5.LARGE${index + 1}` }));
  expect(await ask(...machines)).toEqual(machines.map(() => PRICED));
  expect(actions()).toEqual([OFFERS, OFFERS]);
});

test('an account on the international site is taken to pay in dollars', async () => {
  wire.client = await wire.connect({ account: { ...wire.account, international: true } });
  expect(await ask(machine(), disk())).toMatchObject([{ currency: 'USD' }, { currency: 'USD' }]);
});

test('a type without a price spoils no other', async () => {
  wire.set('unpriced', 'S5.LARGE8,CLOUD_SSD');
  const none = since('Tencent quotes none for it in ap-guangzhou');
  const prices = await ask(machine(), machine({ name: 'SA2.LARGE8' }), disk({ name: 'CLOUD_SSD' }), disk());
  expect(prices).toEqual([none, PRICED, none, PRICED]);
});

test('nor does one that makes Tencent refuse the shared call', async () => {
  answerWith((body) => body.includes('X.Y') && { Error: { Code: 'InvalidInstanceType.Malformed', Message: 'No.' } });
  expect(await ask(machine({ name: 'X.Y' }), machine())).toEqual([since('InvalidInstanceType.Malformed'), PRICED]);
});

test('nothing is asked about a local disk or a dedicated cluster', async () => {
  const prices = await ask(disk({ name: 'LOCAL_SSD' }), machine({ terms: { dedicated: true } }));
  expect([prices, actions()]).toEqual([[since('local disk'), since('dedicated cluster')], []]);
});

test('a call that fails leaves only its own articles unpriced', async () => {
  wire.simulation.faults.push({ action: OFFERS, fault: 'error', times: 1, seconds: 0 });
  expect(await ask(machine(), disk())).toEqual([since(`${OFFERS} failed with InternalError`), PRICED]);
});

test('a denied call is named, by the price and by doctor', async () => {
  wire.set('denied', INQUIRY);
  expect(await ask(machine(), disk())).toEqual([PRICED, since(`may not call cbs:${INQUIRY}`)]);
  expect(await NODE_POOL.missingPermissions(wire.client)).toEqual([expect.stringContaining(`cbs:${INQUIRY}: `)]);
});

const offer = (Price, Status = 'SELL') => ({
  Zone: 'ap-guangzhou-3',
  InstanceType: 'S5.LARGE8',
  InstanceChargeType: 'POSTPAID_BY_HOUR',
  Status,
  Price,
});

test.each([
  ['the discounted first tier', [offer({ UnitPrice: 3, UnitPriceDiscount: 2, UnitPriceDiscountThirdStep: 1 })], 2],
  ['the list price where there is no other', [offer({ UnitPrice: 3, UnitPriceDiscount: null })], 3],
  [
    'the dearest zone with stock',
    [offer({ UnitPrice: 1 }), offer({ UnitPrice: 2 }), offer({ UnitPrice: 3 }, 'SOLD_OUT')],
    2,
  ],
  ['a zone without stock if there is no other', [offer({ UnitPrice: 3 }, 'SOLD_OUT')], 3],
  ['nothing where the amounts are zero', [offer({ UnitPrice: 0, UnitPriceDiscount: 0, DiscountPrice: 70 })], undefined],
  ['nothing where it is not offered', [], undefined],
])('a machine is priced by %s', async (_, InstanceTypeQuotaSet, hourly) => {
  answerWith(() => ({ InstanceTypeQuotaSet }));
  expect(await ask(machine())).toEqual([hourly ? { currency: 'CNY', hourly } : since('quotes none')]);
});

test('a small disk is priced by the exact amount, since the rounded one is zero', async () => {
  answerWith(() => ({ DiskPrice: { UnitPriceDiscount: 0, UnitPriceDiscountHigh: '0.004', DiscountPrice: null } }));
  expect(await ask(disk({ gb: 10 }))).toEqual([{ currency: 'CNY', hourly: 0.004 }]);
});

import * as z from 'zod';
import { action, RpcError, type SimulatedApi } from './api.ts';
import { word } from './parameters.ts';

const DEFAULT_ZONES = new Map([
  ['cn-hangzhou', 'cn-hangzhou-i'],
  ['cn-beijing', 'cn-beijing-h'],
  ['cn-shanghai', 'cn-shanghai-l'],
]);

export function defaultZone(region: string): string {
  return DEFAULT_ZONES.get(region) ?? (/\d$/.test(region) ? `${region}a` : `${region}-a`);
}

/** Every `vsw-...` id exists but `vsw-missing...`. One that ends in `-in-ZONE` lies in that zone. */
export function vSwitchIn(
  region: string,
  id: string,
): { VSwitchId: string; VpcId: string; ZoneId: string } | undefined {
  const [, name, zone] = /^vsw-(?!missing)(.+?)(?:-in-(.+))?$/.exec(id) ?? [];
  return name ? { VSwitchId: id, VpcId: `vpc-${name}`, ZoneId: zone ?? defaultZone(region) } : undefined;
}

export const VPC: SimulatedApi = {
  version: '2016-04-28',
  switches: {
    'alicloud.missing_vswitch_reply': {
      default: 'InvalidVSwitchId.NotFound',
      about: 'The error code for a vSwitch that does not exist, or blank for a success without an id.',
      unconfirmed: ['InvalidVswitchID.NotFound', 'blank'],
    },
  },
  emptyState: () => ({}),

  open: (_state, world) => ({
    actions: {
      DescribeVSwitchAttributes: action(z.strictObject({ RegionId: word, VSwitchId: word }), (request) => {
        const found = vSwitchIn(request.RegionId, request.VSwitchId);
        if (found) return { ...found, Status: 'Available' };
        const code = String(world.setting('alicloud.missing_vswitch_reply'));
        if (code === 'blank') return { VSwitchId: '', VpcId: '', ZoneId: '', Status: '' };
        throw new RpcError(code, 'The specified virtual switch does not exist.', 404);
      }),
    },
    inventory: () => [],
    patch: () => undefined,
    remove: () => undefined,
  }),
};

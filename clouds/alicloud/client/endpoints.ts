export interface Api {
  /** The first label of its host names. */
  product: string;
  version: string;
  /** Regions served by the product's shared host, which have no host of their own. */
  sharedRegions?: readonly string[];
  /** Regions whose host follows neither pattern, with the labels before `aliyuncs.com`. */
  hosts?: Record<string, string>;
}

export const EMR_SHARED_REGIONS = [
  'cn-beijing',
  'cn-hangzhou',
  'cn-shanghai',
  'cn-shenzhen',
  'ap-southeast-1',
  'us-west-1',
  'cn-hangzhou-finance',
  'cn-shanghai-finance-1',
  'cn-shenzhen-finance-1',
];

export const EMR_V1_API: Api = { product: 'emr', version: '2016-04-08', sharedRegions: EMR_SHARED_REGIONS };

export const VPC_API: Api = { product: 'vpc', version: '2016-04-28' };

export const ECS_API: Api = {
  product: 'ecs',
  version: '2014-05-26',
  sharedRegions: ['cn-hangzhou-finance', 'cn-north-2-gov-1'],
  hosts: {
    'cn-hangzhou': 'ecs-cn-hangzhou',
    'cn-shanghai-finance-1': 'ecs-cn-hangzhou',
    'cn-shenzhen-finance-1': 'ecs-cn-hangzhou',
  },
};

export const EMR_V2_API: Api = {
  product: 'emr',
  version: '2021-03-20',
  sharedRegions: [...EMR_SHARED_REGIONS, 'cn-beijing-finance-1', 'cn-north-2-gov-1'],
};

export function endpointOf({ product, sharedRegions, hosts }: Api, region: string): string {
  const usual = sharedRegions?.includes(region) ? product : `${product}.${region}`;
  return `https://${hosts?.[region] ?? usual}.aliyuncs.com`;
}

import * as z from 'zod';
import { ApiError } from './errors.ts';

const text = z.string().optional();
const flag = z.boolean().optional();
const natural = z.int().min(0).optional();
const texts = z.array(z.string()).optional();
const oneOf = (...words: string[]): z.ZodOptional<z.ZodEnum> => z.enum(words).optional();
const block = <Members extends z.ZodRawShape>(members: Members): z.ZodOptional<z.ZodObject<Members, z.core.$strict>> =>
  z.strictObject(members).optional();

export const size = z.int().min(0).max(2000);
export const prepaidPeriod = z.literal([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 24, 36]);
export const ids = z.array(z.string()).max(100);
export const paging = { Offset: z.int().min(0).default(0), Limit: z.int().min(0).max(100).default(20) };
export const filters = z.array(z.strictObject({ Name: z.string(), Values: z.array(z.string()) })).default([]);

export type Filters = z.infer<typeof filters>;

/** What a scaling group takes both when it is created and when it is modified. */
export const groupSettings = z.strictObject({
  AutoScalingGroupName: z
    .string()
    .refine((name) => Buffer.byteLength(name) <= 55)
    .optional(),
  DefaultCooldown: z.int().min(0).max(3600).optional(),
  ProjectId: natural,
  TerminationPolicies: z
    .array(z.enum(['OLDEST_INSTANCE', 'NEWEST_INSTANCE']))
    .max(1)
    .optional(),
  Zones: texts,
  MultiZoneSubnetPolicy: oneOf('PRIORITY', 'EQUALITY'),
  RetryPolicy: oneOf('IMMEDIATE_RETRY', 'INCREMENTAL_INTERVALS', 'NO_RETRY'),
  ServiceSettings: block({
    ScalingMode: oneOf('CLASSIC_SCALING', 'WAKE_UP_STOPPED_SCALING'),
    AutoUpdateInstanceTags: flag,
  }),
});

export const newGroup = groupSettings.extend({
  MinSize: size,
  MaxSize: size,
  DesiredCapacity: size.optional(),
  VpcId: z.string().startsWith('vpc-'),
  SubnetIds: z.array(z.string().startsWith('subnet-')).min(1),
});

const diskType = z
  .string()
  .regex(/^(LOCAL_(BASIC|SSD|NVME)|CLOUD_(BASIC|PREMIUM|SSD|HSSD|TSSD|BSSD))$/)
  .optional();
const chargeType = z.enum(['POSTPAID_BY_HOUR', 'SPOTPAID', 'PREPAID', 'CDCPAID']);
const service = block({ Enabled: flag });
const nameStyle = oneOf('ORIGINAL', 'UNIQUE');

const dataDisk = z.strictObject({
  DiskType: diskType,
  DiskSize: natural,
  SnapshotId: z.string().startsWith('snap-').optional(),
  DeleteWithInstance: flag,
  Encrypt: flag,
  ThroughputPerformance: natural,
  BurstPerformance: flag,
  KmsKeyId: text,
});

/** What a launch configuration takes both when it is created and when it is modified. */
export const launchSettings = z.strictObject({
  SystemDisk: block({ DiskType: diskType, DiskSize: z.int().min(20).max(2048).optional() }),
  DataDisks: z.array(dataDisk).max(11).optional(),
  InstanceChargeType: chargeType.optional(),
  InstanceChargePrepaid: block({
    Period: prepaidPeriod,
    RenewFlag: oneOf('NOTIFY_AND_AUTO_RENEW', 'NOTIFY_AND_MANUAL_RENEW', 'DISABLE_NOTIFY_AND_MANUAL_RENEW'),
  }),
  InstanceMarketOptions: block({
    MarketType: oneOf('spot'),
    SpotOptions: z.strictObject({ MaxPrice: z.string().regex(/^\d+(\.\d+)?$/), SpotInstanceType: oneOf('one-time') }),
  }),
  InternetAccessible: block({
    InternetChargeType: oneOf(
      'BANDWIDTH_PREPAID',
      'TRAFFIC_POSTPAID_BY_HOUR',
      'BANDWIDTH_POSTPAID_BY_HOUR',
      'BANDWIDTH_PACKAGE',
    ),
    InternetMaxBandwidthOut: natural,
    PublicIpAssigned: flag,
    BandwidthPackageId: text,
    InternetServiceProvider: oneOf('BGP', 'CMCC', 'CTCC', 'CUCC'),
    IPv4AddressType: oneOf('WanIP', 'HighQualityEIP', 'AntiDDoSEIP'),
  }),
  LoginSettings: block({ Password: text, KeyIds: z.array(z.string()).max(1).optional() }),
  SecurityGroupIds: z.array(z.string().startsWith('sg-')).min(1).optional(),
  EnhancedService: block({ SecurityService: service, MonitorService: service, AutomationToolsService: service }),
  CamRoleName: text,
  DedicatedClusterId: text,
  InstanceNameSettings: block({
    InstanceName: z.string().min(2).max(108),
    InstanceNameStyle: nameStyle,
    InstanceNameSuffix: text,
    InstanceNameDelimiter: text,
  }),
  HostNameSettings: block({
    HostName: z.string(),
    HostNameStyle: nameStyle,
    HostNameSuffix: text,
    HostNameDelimiter: text,
  }),
});

export const newLaunch = launchSettings.extend({ InstanceType: z.string().min(1), InstanceChargeType: chargeType });

const namedValues = z.array(z.strictObject({ Name: z.string(), Value: z.string() })).optional();
const taint = z.strictObject({ Key: text, Value: text, Effect: oneOf('NoSchedule', 'PreferNoSchedule', 'NoExecute') });

/** What a pool takes both when it is created and when it is modified. */
export const poolSettings = z.strictObject({
  Name: text,
  Labels: namedValues,
  Annotations: namedValues,
  Taints: z.array(taint).optional(),
  Tags: z.array(z.strictObject({ Key: z.string().min(1).max(127), Value: z.string().max(255) })).optional(),
  OsCustomizeType: oneOf('', 'GENERAL', 'DOCKER_CUSTOMIZE'),
  DeletionProtection: flag,
});

export const scripts = { UserScript: z.base64().optional(), PreStartUserScript: z.base64().optional() };

const version = { Name: text, Version: text };
const mount = z.strictObject({
  DiskType: diskType,
  DiskSize: natural,
  FileSystem: oneOf('', 'ext3', 'ext4', 'xfs'),
  AutoFormatAndMount: flag,
  MountTarget: text,
  DiskPartition: text,
});

export const advancedSettings = z.strictObject({
  ...scripts,
  MountTarget: text,
  DockerGraphPath: text,
  Unschedulable: natural,
  DesiredPodNumber: natural,
  ExtraArgs: block({ Kubelet: texts }),
  DataDisks: z.array(mount).optional(),
  GPUArgs: block({
    MIGEnable: flag,
    Driver: block(version),
    CUDA: block(version),
    CUDNN: block({ ...version, DocName: text, DevName: text }),
    CustomDriver: block({ Address: text }),
  }),
});

/** Reads a JSON body, or one of the two JSON strings inside a create. TKE has one code for all faults in those. */
export function parseParameters<Schema extends z.ZodType>(
  schema: Schema,
  json: string,
  code?: string,
): z.output<Schema> {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new ApiError(code ?? 'InvalidParameter', 'The parameters are not valid JSON.');
  }
  const parsed = schema.safeParse(value, { reportInput: true });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const path = issue?.path ?? [];
  if (issue?.code === 'unrecognized_keys') {
    const name = [...path, issue.keys[0]].join('.');
    throw new ApiError(code ?? 'UnknownParameter', `The parameter \`${name}\` is not recognized.`);
  }
  const name = path.join('.');
  if (issue?.input === undefined) throw new ApiError(code ?? 'MissingParameter', `The request is missing \`${name}\`.`);
  throw new ApiError(code ?? 'InvalidParameterValue', `The value of \`${name}\` is not valid.`);
}

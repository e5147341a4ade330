import * as z from 'zod';
import { wrapped } from '../client/wrapped.ts';

/** The replies of the 2016 API, which wraps every list twice, writes "unset" as '' or 0, and may give an id as a number. */

const text = z.coerce
  .string()
  .optional()
  .transform((value) => value || undefined);
const size = z.coerce
  .number()
  .optional()
  .transform((value) => value || undefined);
const id = z.union([z.string().min(1), z.number()]).transform(String);

const node = z.object({ InstanceId: text, Status: text, InnerIp: text });

export const cluster = z.object({
  Id: id,
  Name: z.string(),
  Status: z.string(),
  FailReason: z.object({ ErrorCode: text, ErrorMsg: text }).optional(),
  ChargeType: text,
  Period: size,
  ZoneId: text,
  VpcId: text,
  VSwitchId: text,
  SecurityGroupId: text,
  HighAvailabilityEnable: z.boolean().default(false),
  EasEnable: z.boolean().default(false),
  AutoScalingEnable: z.boolean().default(false),
  BootstrapFailed: z.boolean().default(false),
  LocalMetaDb: z.boolean().default(false),
  MetaStoreType: text,
  DepositType: text,
  UserDefinedEmrEcsRole: text,
  RelateClusterInfo: z.object({ ClusterId: text }).optional(),
  GatewayClusterInfoList: wrapped('GatewayClusterInfo', z.object({ ClusterId: id })),
  SoftwareInfo: z.object({
    EmrVer: text,
    ClusterType: text,
    Softwares: wrapped('Software', z.object({ Name: z.string() })),
  }),
  BootstrapActionList: wrapped('BootstrapAction', z.object({ Name: text, Path: text, Arg: text })),
  HostGroupList: wrapped('HostGroup', z.object({ HostGroupId: id, Nodes: wrapped('Node', node) })),
});

export const tag = z
  .object({ TagKey: z.string(), TagValue: text })
  .transform(({ TagKey, TagValue }) => ({ Key: TagKey, Value: TagValue }));

export const listedCluster = z.object({
  Id: id,
  Name: z.string(),
  Status: z.string(),
  HasUncompletedOrder: z.boolean().default(false),
  Tags: wrapped('Tag', tag),
});

export const group = z.object({
  HostGroupId: id,
  HostGroupName: z.string().default(''),
  HostGroupType: z.string(),
  NodeCount: z.coerce.number().default(0),
  Status: text,
  HostGroupChangeStatus: text,
  ChargeType: text,
  InstanceType: text,
  DataDiskType: text,
  DataDiskSize: size,
  DataDiskCount: size,
  SystemDiskType: text,
  SystemDiskSize: size,
});

export const operation = z.object({
  OperationId: id,
  OperationName: text,
  Status: z.string().default(''),
  Percentage: z.coerce.number().catch(0),
  StartTime: z.coerce.number().catch(0),
  Comment: text,
});

const configValue = z.object({
  ItemName: z.string(),
  Value: z.coerce.string().default(''),
  IsCustom: z.boolean().default(false),
});

const configFile = z.object({ ConfigName: z.string(), ConfigItemValueList: wrapped('ConfigItemValue', configValue) });

export const serviceConfig = z
  .object({ Config: z.object({ ConfigValueList: wrapped('ConfigValue', configFile) }) })
  .transform(({ Config }) =>
    Config.ConfigValueList.flatMap(({ ConfigName: file, ConfigItemValueList: items }) =>
      items.map(({ ItemName: key, Value: value, IsCustom: custom }) => ({ file, key, value, custom })),
    ),
  );

export const tagPage = z.object({ TagResources: wrapped('TagResource', tag), NextToken: text });

export const vSwitch = z.object({ VSwitchId: text, VpcId: text, ZoneId: text });

export type ClusterReply = z.infer<typeof cluster>;
export type ListedCluster = z.infer<typeof listedCluster>;
export type GroupReply = z.infer<typeof group>;
export type OperationReply = z.infer<typeof operation>;
export type ConfigItem = z.infer<typeof serviceConfig>[number];
export type VSwitch = z.infer<typeof vSwitch>;

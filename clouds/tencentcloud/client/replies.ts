import * as z from 'zod';

/** The SDK's types never show null, but null, "" and a missing key all arrive, and all mean unset. */
function unset<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> {
  return schema.nullish().transform((value) => (value === '' ? undefined : (value ?? undefined)));
}

function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return unset(z.array(item)).transform((items) => items ?? []);
}

/** A block that is missing reads as one whose members are all unset. */
function block<Members extends z.ZodRawShape>(members: Members): z.ZodType<z.output<z.ZodObject<Members>>> {
  return z.preprocess((value) => value ?? {}, z.object(members));
}

const text = unset(z.string());
const number = unset(z.number());
const flag = unset(z.boolean());
const blankable = text.transform((value) => value ?? '');
const count = number.transform((value) => value ?? 0);

const namedValue = z.object({ Name: z.string(), Value: blankable });
const nodeCount = block({ Normal: count, Total: count });
const version = { Name: text, Version: text };

const nodePool = z.object({
  NodePoolId: z.string(),
  Name: blankable,
  LifeState: z.string(),
  AutoscalingGroupId: text,
  LaunchConfigurationId: text,
  AutoscalingGroupStatus: text,
  MinNodesNum: count,
  MaxNodesNum: count,
  DesiredNodesNum: count,
  NodeCountSummary: block({ AutoscalingAdded: nodeCount, ManuallyAdded: nodeCount }),
  Labels: list(namedValue),
  Annotations: list(namedValue),
  Taints: list(z.object({ Key: z.string(), Value: blankable, Effect: z.string() })),
  Tags: list(z.object({ Key: z.string(), Value: blankable })),
  NodePoolOs: text,
  OsCustomizeType: text,
  ImageId: text,
  DeletionProtection: flag,
  Unschedulable: count,
  DesiredPodNum: count,
  DockerGraphPath: text,
  UserScript: text,
  PreStartUserScript: text,
  ExtraArgs: block({ Kubelet: list(z.string()) }),
  DataDisks: list(
    z.object({
      DiskType: text,
      DiskSize: count,
      FileSystem: text,
      AutoFormatAndMount: flag,
      MountTarget: text,
      DiskPartition: text,
    }),
  ),
  GPUArgs: block({
    MIGEnable: flag,
    Driver: block(version),
    CUDA: block(version),
    CUDNN: block({ ...version, DocName: text, DevName: text }),
    CustomDriver: block({ Address: text }),
  }),
});

const scalingGroup = z.object({
  AutoScalingGroupId: text,
  AutoScalingGroupName: text,
  VpcId: text,
  SubnetIdSet: list(z.string()),
  ZoneSet: list(z.string()),
  ProjectId: count,
  InstanceCount: count,
  DesiredCapacity: count,
  DefaultCooldown: number,
  RetryPolicy: text,
  MultiZoneSubnetPolicy: text,
  TerminationPolicySet: list(z.string()),
  ServiceSettings: block({ ScalingMode: text, AutoUpdateInstanceTags: flag }),
});

const service = block({ Enabled: flag });
/** Here "" is a value: it joins the parts of a name with nothing, where the default is a dot. */
const delimiter = z
  .string()
  .nullish()
  .transform((value) => value ?? undefined);

const launchConfiguration = z.object({
  LaunchConfigurationId: text,
  InstanceType: text,
  InstanceTypes: list(z.string()),
  SystemDisk: block({ DiskType: text, DiskSize: number }),
  DataDisks: list(
    z.object({
      DiskType: text,
      DiskSize: count,
      SnapshotId: text,
      DeleteWithInstance: flag,
      Encrypt: flag,
      ThroughputPerformance: number,
      BurstPerformance: flag,
      KmsKeyId: text,
    }),
  ),
  InstanceChargeType: text,
  InstanceChargePrepaid: block({ Period: number, RenewFlag: text }),
  InstanceMarketOptions: block({ SpotOptions: block({ MaxPrice: text, SpotInstanceType: text }) }),
  InternetAccessible: block({
    InternetChargeType: text,
    InternetMaxBandwidthOut: count,
    PublicIpAssigned: flag,
    BandwidthPackageId: text,
    InternetServiceProvider: text,
    IPv4AddressType: text,
  }),
  LoginSettings: block({ KeyIds: list(z.string()) }),
  SecurityGroupIds: list(z.string()),
  EnhancedService: block({ SecurityService: service, MonitorService: service, AutomationToolsService: service }),
  CamRoleName: text,
  DedicatedClusterId: text,
  InstanceNameSettings: block({
    InstanceName: text,
    InstanceNameStyle: text,
    InstanceNameSuffix: text,
    InstanceNameDelimiter: delimiter,
  }),
  HostNameSettings: block({ HostName: text, HostNameStyle: text, HostNameSuffix: text, HostNameDelimiter: delimiter }),
});

const activity = z.object({
  ActivityId: z.string(),
  StatusCode: z.string(),
  StartTime: blankable,
  StatusMessage: text,
  DetailedStatusMessageSet: list(z.object({ Code: text, Message: text })),
});

export type NodePool = z.output<typeof nodePool>;
export type ScalingGroup = z.output<typeof scalingGroup>;
export type LaunchConfiguration = z.output<typeof launchConfiguration>;
export type Activity = z.output<typeof activity>;

/** An empty result is taken as proof of absence, so it has to be there: as a list, or as an explicit null. */
function results<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .array(item)
    .nullable()
    .transform((items) => items ?? []);
}

export const accepted = z.object({ RequestId: z.string() });
export const poolCreated = accepted.extend({ NodePoolId: z.string() });
export const commandInvoked = accepted.extend({ InvocationId: z.string() });
export const poolDetail = z.object({ NodePool: unset(nodePool) });
export const pools = z.object({ NodePoolSet: results(nodePool) });
export const clusters = z.object({ Clusters: results(z.object({ ClusterId: z.string() })) });
export const scalingGroups = z.object({ AutoScalingGroupSet: results(scalingGroup) });
export const launchConfigurations = z.object({ LaunchConfigurationSet: results(launchConfiguration) });
export const activities = z.object({ ActivitySet: results(activity), TotalCount: count });
export const invocations = z.object({ InvocationSet: results(z.object({ InvocationStatus: z.string() })) });
export const clusterNodes = z.object({
  InstanceSet: results(
    z.object({ InstanceId: z.string(), InstanceState: text, NodePoolId: text, CreatedTime: blankable }),
  ),
});
export const nodesDeleted = accepted.extend({ SuccInstanceIds: list(z.string()), FailedInstanceIds: list(z.string()) });
export const endpointStatus = z.object({ Status: blankable });
export const kubeconfig = z.object({ Kubeconfig: blankable });
export const instances = z.object({
  InstanceSet: results(
    z.object({
      InstanceId: z.string(),
      InstanceChargeType: text,
      DataDisks: list(z.object({ DeleteWithInstance: flag })),
    }),
  ),
});
export const securedMachines = z.object({
  Machines: results(z.object({ InstanceId: text, MachineStatus: text, Uuid: text, Quuid: text })),
});
export const tags = z.object({
  Tags: results(z.object({ TagKey: z.string(), TagValue: blankable, CanDelete: count })),
});
export const subnets = z.object({ SubnetSet: results(z.object({ SubnetId: z.string(), Zone: z.string() })) });
const amounts = { UnitPrice: number, UnitPriceDiscount: number, OriginalPrice: number, DiscountPrice: number };
export const offers = z.object({
  InstanceTypeQuotaSet: results(
    z.object({
      Zone: z.string(),
      InstanceType: z.string(),
      InstanceChargeType: text,
      Status: z.string(),
      Cpu: number,
      Price: block({ ...amounts, DiscountPriceOneYear: number, DiscountPriceThreeYear: number }),
    }),
  ),
});
export const diskPrice = z.object({
  DiskPrice: block({ ...amounts, UnitPriceDiscountHigh: text, DiscountPriceHigh: text }),
});
const zoneQuotas = list(z.object({ Zone: blankable, RemainingQuota: count }));
export const quotas = z.object({
  AccountQuotaOverview: block({
    AccountQuota: block({ PostPaidQuotaSet: zoneQuotas, SpotPaidQuotaSet: zoneQuotas, PrePaidQuotaSet: zoneQuotas }),
  }),
});
export const scalingLimits = z.object({
  NumberOfAutoScalingGroups: z.number(),
  MaxNumberOfAutoScalingGroups: z.number(),
  NumberOfLaunchConfigurations: z.number(),
  MaxNumberOfLaunchConfigurations: z.number(),
});

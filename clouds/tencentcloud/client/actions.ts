import type * as As from 'tencentcloud-sdk-nodejs/tencentcloud/services/as/v20180419/as_models.js';
import type * as Cbs from 'tencentcloud-sdk-nodejs/tencentcloud/services/cbs/v20170312/cbs_models.js';
import type * as Cvm from 'tencentcloud-sdk-nodejs/tencentcloud/services/cvm/v20170312/cvm_models.js';
import type * as Cwp from 'tencentcloud-sdk-nodejs/tencentcloud/services/cwp/v20180228/cwp_models.js';
import type * as Tag from 'tencentcloud-sdk-nodejs/tencentcloud/services/tag/v20180813/tag_models.js';
import type * as Tat from 'tencentcloud-sdk-nodejs/tencentcloud/services/tat/v20201028/tat_models.js';
import type * as Tke from 'tencentcloud-sdk-nodejs/tencentcloud/services/tke/v20180525/tke_models.js';
import type * as Vpc from 'tencentcloud-sdk-nodejs/tencentcloud/services/vpc/v20170312/vpc_models.js';
import type * as z from 'zod';
import * as replies from './replies.ts';

export type { As, Tke };

export const VERSIONS = {
  tke: '2018-05-25',
  as: '2018-04-19',
  cvm: '2017-03-12',
  cbs: '2017-03-12',
  vpc: '2017-03-12',
  tat: '2020-10-28',
  cwp: '2018-02-28',
  tag: '2018-08-13',
} as const;

export type Product = keyof typeof VERSIONS;

/** The SDK marks members as required that the API takes as optional, and that the Terraform provider leaves out. */
export type AdvancedSettings = Partial<Omit<Tke.InstanceAdvancedSettings, 'DataDisks' | 'GPUArgs'>> & {
  DataDisks?: Partial<Tke.DataDisk>[];
  GPUArgs?: { [Key in keyof Tke.GPUArgs]: Partial<Tke.GPUArgs[Key]> };
};

export interface Requests {
  DescribeClusters: Tke.DescribeClustersRequest;
  DescribeClusterNodePools: Tke.DescribeClusterNodePoolsRequest;
  DescribeClusterNodePoolDetail: Tke.DescribeClusterNodePoolDetailRequest;
  DescribeClusterInstances: Tke.DescribeClusterInstancesRequest;
  DescribeClusterEndpointStatus: Tke.DescribeClusterEndpointStatusRequest;
  DescribeClusterKubeconfig: Tke.DescribeClusterKubeconfigRequest;
  CreateClusterNodePool: Omit<Tke.CreateClusterNodePoolRequest, 'InstanceAdvancedSettings'> & {
    InstanceAdvancedSettings: AdvancedSettings;
  };
  ModifyClusterNodePool: Tke.ModifyClusterNodePoolRequest;
  ModifyNodePoolDesiredCapacityAboutAsg: Tke.ModifyNodePoolDesiredCapacityAboutAsgRequest;
  ModifyNodePoolInstanceTypes: Tke.ModifyNodePoolInstanceTypesRequest;
  DeleteClusterNodePool: Tke.DeleteClusterNodePoolRequest;
  DeleteClusterInstances: Tke.DeleteClusterInstancesRequest;
  DescribeAutoScalingGroups: As.DescribeAutoScalingGroupsRequest;
  DescribeLaunchConfigurations: As.DescribeLaunchConfigurationsRequest;
  DescribeAutoScalingActivities: As.DescribeAutoScalingActivitiesRequest;
  DescribeAccountLimits: Record<string, never>;
  ModifyAutoScalingGroup: As.ModifyAutoScalingGroupRequest;
  ModifyLaunchConfigurationAttributes: As.ModifyLaunchConfigurationAttributesRequest;
  ClearLaunchConfigurationAttributes: As.ClearLaunchConfigurationAttributesRequest;
  RemoveInstances: As.RemoveInstancesRequest;
  DescribeInstances: Cvm.DescribeInstancesRequest;
  DescribeZoneInstanceConfigInfos: Cvm.DescribeZoneInstanceConfigInfosRequest;
  DescribeAccountQuota: Cvm.DescribeAccountQuotaRequest;
  InquiryPriceCreateDisks: Cbs.InquiryPriceCreateDisksRequest;
  DescribeSubnets: Vpc.DescribeSubnetsRequest;
  DescribeInvocations: Tat.DescribeInvocationsRequest;
  InvokeCommand: Tat.InvokeCommandRequest;
  DescribeMachines: Cwp.DescribeMachinesRequest;
  DeleteMachine: Cwp.DeleteMachineRequest;
  DescribeTags: Tag.DescribeTagsRequest;
  CreateTag: Tag.CreateTagRequest;
  DeleteTag: Tag.DeleteTagRequest;
}

export type Action = keyof Requests;

export const isRead = (action: string): boolean => /^(Describe|InquiryPrice)/.test(action);

/** Every call that Drover can make. */
export const ACTIONS = {
  DescribeClusters: { product: 'tke', reply: replies.clusters },
  DescribeClusterNodePools: { product: 'tke', reply: replies.pools },
  DescribeClusterNodePoolDetail: { product: 'tke', reply: replies.poolDetail },
  DescribeClusterInstances: { product: 'tke', reply: replies.clusterNodes },
  DescribeClusterEndpointStatus: { product: 'tke', reply: replies.endpointStatus },
  DescribeClusterKubeconfig: { product: 'tke', reply: replies.kubeconfig },
  CreateClusterNodePool: { product: 'tke', reply: replies.poolCreated },
  ModifyClusterNodePool: { product: 'tke', reply: replies.accepted },
  ModifyNodePoolDesiredCapacityAboutAsg: { product: 'tke', reply: replies.accepted },
  ModifyNodePoolInstanceTypes: { product: 'tke', reply: replies.accepted },
  DeleteClusterNodePool: { product: 'tke', reply: replies.accepted },
  DeleteClusterInstances: { product: 'tke', reply: replies.nodesDeleted },
  DescribeAutoScalingGroups: { product: 'as', reply: replies.scalingGroups },
  DescribeLaunchConfigurations: { product: 'as', reply: replies.launchConfigurations },
  DescribeAutoScalingActivities: { product: 'as', reply: replies.activities },
  DescribeAccountLimits: { product: 'as', reply: replies.scalingLimits },
  ModifyAutoScalingGroup: { product: 'as', reply: replies.accepted },
  ModifyLaunchConfigurationAttributes: { product: 'as', reply: replies.accepted },
  ClearLaunchConfigurationAttributes: { product: 'as', reply: replies.accepted },
  RemoveInstances: { product: 'as', reply: replies.accepted },
  DescribeInstances: { product: 'cvm', reply: replies.instances },
  DescribeZoneInstanceConfigInfos: { product: 'cvm', reply: replies.offers },
  DescribeAccountQuota: { product: 'cvm', reply: replies.quotas },
  InquiryPriceCreateDisks: { product: 'cbs', reply: replies.diskPrice },
  DescribeSubnets: { product: 'vpc', reply: replies.subnets },
  DescribeInvocations: { product: 'tat', reply: replies.invocations },
  InvokeCommand: { product: 'tat', reply: replies.commandInvoked },
  DescribeMachines: { product: 'cwp', reply: replies.securedMachines },
  DeleteMachine: { product: 'cwp', reply: replies.accepted },
  DescribeTags: { product: 'tag', reply: replies.tags },
  CreateTag: { product: 'tag', reply: replies.accepted },
  DeleteTag: { product: 'tag', reply: replies.accepted },
} as const satisfies Record<Action, { product: Product; reply: z.ZodType }>;

export type Reply<Name extends Action> = z.output<(typeof ACTIONS)[Name]['reply']>;

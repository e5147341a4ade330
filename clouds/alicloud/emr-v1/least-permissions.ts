import type { Permissions } from '../../../model/federation.ts';

export const PERMISSIONS: Permissions = {
  read: [
    'ecs:DescribeAccountAttributes',
    'ecs:DescribeAvailableResource',
    'ecs:DescribeInstanceTypes',
    'ecs:DescribePrice',
    'emr:DescribeClusterServiceConfig',
    'emr:DescribeClusterV2',
    'emr:ListClusterHostGroup',
    'emr:ListClusterOperation',
    'emr:ListClusters',
    'emr:ListTagResources',
    'vpc:DescribeVSwitchAttributes',
  ],
  write: [
    'emr:CreateClusterHostGroup',
    'emr:CreateClusterV2',
    'emr:JoinResourceGroup',
    'emr:ModifyClusterName',
    'emr:ModifyClusterServiceConfig',
    'emr:ReleaseCluster',
    'emr:ReleaseClusterHostGroup',
    'emr:ResizeClusterV2',
    'emr:TagResources',
    'emr:UntagResources',
  ],
};

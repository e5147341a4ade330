vars:
  environment: staging
  protect: false
  alicloud_vpc_id: vpc-bp1staging
  alicloud_vswitch_ids: [vsw-bp1staging]
  alicloud_security_group_id: sg-bp1staging
  tencent_cluster_id: cls-staging1
  tencent_vpc_id: vpc-staging1
  tencent_subnet_ids: [subnet-staging1]
  tencent_security_group_ids: [sg-staging1]

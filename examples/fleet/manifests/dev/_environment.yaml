vars:
  environment: dev
  protect: false
  alicloud_vpc_id: vpc-bp1dev
  alicloud_vswitch_ids: [vsw-bp1dev]
  alicloud_security_group_id: sg-bp1dev
  tencent_cluster_id: cls-dev00001
  tencent_vpc_id: vpc-dev00001
  tencent_subnet_ids: [subnet-dev00001]
  tencent_security_group_ids: [sg-dev00001]

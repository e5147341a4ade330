vars:
  environment: prod
  protect: true
  alicloud_vpc_id: vpc-bp1prod
  alicloud_vswitch_ids: [vsw-bp1prod]
  alicloud_security_group_id: sg-bp1prod
  tencent_cluster_id: cls-prod0001
  tencent_vpc_id: vpc-prod0001
  tencent_subnet_ids: [subnet-prod0001]
  tencent_security_group_ids: [sg-prod0001]

# General-purpose nodes, paid by the hour. The cluster autoscaler keeps between 2 and 10 of them.
kind: tencentcloud_kubernetes_node_pool
name: tke-on-demand
region: ap-guangzhou
spec:
  cluster_id: cls-d2xdg3io
  name: on_demand
  vpc_id: vpc-4owdpnwr
  subnet_ids: [subnet-4o0zd840, subnet-8kf2m1qa]
  multi_zone_subnet_policy: EQUALITY
  min_size: 2
  max_size: 10
  desired_capacity: 3 # where the autoscaler starts
  node_os: tlinux3.1x86_64
  delete_keep_instance: false # the default, true, leaves the machines running and billed after a delete
  auto_scaling_config:
    instance_type: S5.LARGE8
    system_disk_type: CLOUD_SSD
    system_disk_size: 100
    key_ids: [skey-b4vakk62]
    orderly_security_group_ids: [sg-cm7fbbf3]
  labels:
    example.com/tier: general
  tags:
    team: platform

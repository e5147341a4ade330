# Spot nodes for batch jobs. The taint keeps off pods that cannot stand losing their node.
kind: tencentcloud_kubernetes_node_pool
name: tke-spot
region: ap-guangzhou
spec:
  cluster_id: cls-d2xdg3io
  name: spot_batch
  vpc_id: vpc-4owdpnwr
  subnet_ids: [subnet-4o0zd840, subnet-8kf2m1qa]
  min_size: 0
  max_size: 50
  desired_capacity: 4
  retry_policy: INCREMENTAL_INTERVALS
  delete_keep_instance: false
  auto_scaling_config:
    instance_type: S5.2XLARGE16
    backup_instance_types: [SA2.2XLARGE16, S6.2XLARGE16] # tried in order when the first is sold out
    instance_charge_type: SPOTPAID
    spot_instance_type: one-time
    spot_max_price: "0.80"
    key_ids: [skey-b4vakk62]
    orderly_security_group_ids: [sg-cm7fbbf3]
  labels:
    example.com/tier: batch
  taints:
    - { key: example.com/spot, value: "true", effect: NoSchedule }
  tags:
    team: data

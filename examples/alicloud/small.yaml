# The least that runs: one master and two core nodes, for trying things out.
kind: alicloud_emrv2_cluster
name: emr-sandbox
region: cn-hangzhou
spec:
  cluster_name: emr-sandbox
  cluster_type: DATALAKE
  release_version: EMR-5.17.0
  applications: [HADOOP-COMMON, HDFS, YARN]
  node_attributes:
    vpc_id: vpc-bp1example
    zone_id: cn-hangzhou-i
    security_group_id: sg-bp1example
    key_pair_name: data-platform
  node_groups:
    - node_group_name: master
      node_group_type: MASTER
      node_count: 1
      instance_types: [ecs.g7.xlarge]
      vswitch_ids: [vsw-bp1example]
      system_disk: { category: cloud_essd, size: 80 }
      data_disks: [{ category: cloud_essd, size: 80 }]
    - node_group_name: core
      node_group_type: CORE
      node_count: 2
      instance_types: [ecs.g7.xlarge]
      vswitch_ids: [vsw-bp1example]
      system_disk: { category: cloud_essd, size: 80 }
      data_disks: [{ category: cloud_essd, size: 80, count: 2 }]

# A data lake with Spark and Hive on HDFS. Change the task group's node_count and apply again to scale it.
kind: alicloud_emrv2_cluster
name: analytics
region: cn-hangzhou
spec:
  cluster_name: analytics
  cluster_type: DATALAKE
  release_version: EMR-5.17.0
  payment_type: PayAsYouGo
  applications: [HADOOP-COMMON, HDFS, YARN, HIVE, SPARK3]
  application_configs:
    - application_name: HIVE
      config_file_name: hivemetastore-site.xml
      config_item_key: hive.metastore.type
      config_item_value: DLF
    - application_name: SPARK3
      config_file_name: hive-site.xml
      config_item_key: hive.metastore.type
      config_item_value: DLF
  node_attributes:
    vpc_id: vpc-bp1example
    zone_id: cn-hangzhou-i
    security_group_id: sg-bp1example
    ram_role: AliyunECSInstanceForEMRRole
    key_pair_name: data-platform
  node_groups:
    - node_group_name: master
      node_group_type: MASTER
      node_count: 1
      instance_types: [ecs.g7.xlarge]
      vswitch_ids: [vsw-bp1example]
      system_disk: { category: cloud_essd, size: 120 }
      data_disks: [{ category: cloud_essd, size: 80, count: 1 }]
    - node_group_name: core
      node_group_type: CORE
      node_count: 3
      instance_types: [ecs.g7.2xlarge]
      vswitch_ids: [vsw-bp1example]
      system_disk: { category: cloud_essd, size: 120 }
      data_disks: [{ category: cloud_essd, size: 500, count: 4 }]
    - node_group_name: task
      node_group_type: TASK
      node_count: 2
      instance_types: [ecs.c7.2xlarge, ecs.g7.2xlarge] # the most wanted first
      vswitch_ids: [vsw-bp1example]
      system_disk: { category: cloud_essd, size: 120 }
      data_disks: [{ category: cloud_essd, size: 80, count: 1 }]
  tags:
    team: data-platform

# A data lake with Spark and Hive on Alibaba Cloud EMR.
extends: common.yaml
kind: alicloud_emrv2_cluster
region: cn-hangzhou
spec:
  cluster_name: risk-${var.environment}-lake
  cluster_type: DATALAKE
  release_version: EMR-5.17.0
  payment_type: PayAsYouGo
  applications: [HADOOP-COMMON, HDFS, YARN, HIVE, SPARK3]
  application_configs:
    - &metastore
      application_name: HIVE
      config_file_name: hivemetastore-site.xml
      config_item_key: hive.metastore.type
      config_item_value: DLF
    - <<: *metastore
      application_name: SPARK3
      config_file_name: hive-site.xml
  node_attributes:
    vpc_id: ${var.alicloud_vpc_id}
    zone_id: cn-hangzhou-i
    security_group_id: ${var.alicloud_security_group_id}
    ram_role: AliyunECSInstanceForEMRRole
    key_pair_name: risk-${var.environment}
  node_groups:
    - &group
      node_group_name: master
      node_group_type: MASTER
      node_count: 1
      instance_types: [ecs.g7.xlarge]
      vswitch_ids: ${var.alicloud_vswitch_ids}
      system_disk: { category: cloud_essd, size: 120 }
      data_disks: [{ category: cloud_essd, size: 80, count: 1 }]
    - <<: *group
      node_group_name: core
      node_group_type: CORE
      node_count: 2
    - <<: *group
      node_group_name: task
      node_group_type: TASK
      node_count: 2

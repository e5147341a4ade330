# Three masters on separate hosts, encrypted disks, and spot task nodes that follow the load.
kind: alicloud_emrv2_cluster
name: emr-warehouse
region: cn-shanghai
spec:
  cluster_name: emr-warehouse
  cluster_type: DATALAKE
  release_version: EMR-5.17.0
  deploy_mode: HA
  security_mode: KERBEROS
  applications: [HADOOP-COMMON, HDFS, YARN, ZOOKEEPER, HIVE, SPARK3]
  application_configs:
    - application_name: HIVE
      config_file_name: hivemetastore-site.xml
      config_item_key: hive.metastore.type
      config_item_value: DLF
    - application_name: SPARK3
      config_file_name: hive-site.xml
      config_item_key: hive.metastore.type
      config_item_value: DLF
    - application_name: YARN
      config_file_name: yarn-site.xml
      config_item_key: yarn.nodemanager.resource.cpu-vcores
      config_item_value: "16"
      config_scope: NODE_GROUP
      node_group_name: spot
  node_attributes:
    vpc_id: vpc-uf6example
    zone_id: cn-shanghai-l
    security_group_id: sg-uf6example
    key_pair_name: data-platform
    data_disk_encrypted: true
    system_disk_encrypted: true
  node_groups:
    - node_group_name: master
      node_group_type: MASTER
      node_count: 3
      instance_types: [ecs.g7.2xlarge]
      vswitch_ids: [vsw-uf6example]
      deployment_set_strategy: CLUSTER
      system_disk: { category: cloud_essd, size: 120 }
      data_disks: [{ category: cloud_essd, size: 200 }]
    - node_group_name: core
      node_group_type: CORE
      node_count: 4
      instance_types: [ecs.g7.4xlarge]
      vswitch_ids: [vsw-uf6example]
      deployment_set_strategy: CLUSTER
      system_disk: { category: cloud_essd, size: 120 }
      data_disks: [{ category: cloud_essd, performance_level: PL2, size: 1000, count: 4 }]
    - node_group_name: spot
      node_group_type: TASK
      node_count: 2 # where the group starts; from then on its size belongs to the policy
      instance_types: [ecs.c7.4xlarge, ecs.g7.4xlarge]
      vswitch_ids: [vsw-uf6example]
      system_disk: { category: cloud_essd, size: 120 }
      data_disks: [{ category: cloud_essd, size: 200 }]
      graceful_shutdown: true
      spot_strategy: SpotWithPriceLimit
      spot_instance_remedy: true
      spot_bid_prices:
        - { instance_type: ecs.c7.4xlarge, bid_price: 1.25 }
        - { instance_type: ecs.g7.4xlarge, bid_price: 1.6 }
      auto_scaling_policy:
        constraints: { min_capacity: 2, max_capacity: 40 }
        scaling_rules:
          - rule_name: before-the-nightly-jobs
            activity_type: SCALE_OUT
            adjustment_value: 10
            trigger_type: TIME_TRIGGER
            time_trigger: { launch_time: "01:30", recurrence_type: DAILY, recurrence_value: "1" }
          - rule_name: work-is-waiting
            activity_type: SCALE_OUT
            adjustment_value: 4
            trigger_type: METRICS_TRIGGER
            metrics_trigger:
              time_window: 120
              evaluation_count: 2
              cool_down_interval: 300
              conditions:
                - metric_name: yarn_resourcemanager_queue_PendingVCores
                  statistics: AVG
                  comparison_operator: GT
                  threshold: 32
                  tags: [{ key: queue_name, value: root }]
          - rule_name: nothing-is-waiting
            activity_type: SCALE_IN
            adjustment_value: 2
            trigger_type: METRICS_TRIGGER
            metrics_trigger:
              time_window: 600
              evaluation_count: 3
              conditions:
                - metric_name: yarn_resourcemanager_queue_PendingVCores
                  statistics: MAX
                  comparison_operator: EQ
                  threshold: 0
                  tags: [{ key: queue_name, value: root }]
  bootstrap_scripts:
    - script_name: install-python-packages
      script_path: oss://example-platform/bootstrap/python.sh
      script_args: --requirements oss://example-platform/bootstrap/requirements.txt
      execution_moment: BEFORE_INSTALL
      execution_fail_strategy: FAILED_BLOCK
      node_selector: { node_select_type: NODE_GROUP, node_group_types: [CORE, TASK] }
  tags:
    team: warehouse
    environment: production

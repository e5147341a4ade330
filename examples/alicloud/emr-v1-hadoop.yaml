# A Hadoop cluster on the older EMR API, and a gateway that people submit jobs from. One apply brings up both.
kind: alicloud_emr_cluster
name: warehouse
region: cn-hangzhou
spec:
  name: warehouse
  cluster_type: HADOOP
  emr_ver: EMR-3.38.3
  option_software_list: [HBASE, ZOOKEEPER]
  high_availability_enable: true
  zone_id: cn-hangzhou-i
  vswitch_id: vsw-bp1example
  security_group_id: sg-bp1example
  key_pair_name: data-platform
  meta_store_type: dlf
  host_group:
    - host_group_name: master
      host_group_type: MASTER
      node_count: 2
      instance_type: ecs.g6.xlarge
      disk_type: cloud_essd
      disk_capacity: 80
      disk_count: 1
      sys_disk_type: cloud_essd
      sys_disk_capacity: 120
    - host_group_name: core
      host_group_type: CORE
      node_count: 3
      instance_type: ecs.g6.2xlarge
      disk_type: cloud_essd
      disk_capacity: 500
      disk_count: 4
      sys_disk_type: cloud_essd
      sys_disk_capacity: 120
    - host_group_name: task
      host_group_type: TASK
      node_count: 2
      instance_type: ecs.c6.2xlarge
      disk_type: cloud_essd
      disk_capacity: 80
      disk_count: 4
      sys_disk_type: cloud_essd
      sys_disk_capacity: 120
      # When node_count goes down, running containers get half an hour to finish.
      enable_graceful_decommission: true
      decommission_timeout: 1800
  bootstrap_action:
    - name: python-packages
      path: oss://example-bootstrap/python-packages.sh
      arg: --quiet
  configs:
    - { service_name: HDFS, file_name: hdfs-site, config_key: dfs.replication, config_value: "3" }
  tags:
    team: data-platform
---
kind: alicloud_emr_cluster
name: warehouse-gateway
region: cn-hangzhou
spec:
  name: warehouse-gateway
  cluster_type: GATEWAY
  # Drover waits for the cluster above and fills in its id.
  related_cluster_id: { ref: warehouse }
  emr_ver: EMR-3.38.3
  zone_id: cn-hangzhou-i
  vswitch_id: vsw-bp1example
  security_group_id: sg-bp1example
  ssh_enable: true
  key_pair_name: data-platform
  host_group:
    - host_group_name: gateway
      host_group_type: GATEWAY
      node_count: 1
      instance_type: ecs.g6.xlarge
      disk_type: cloud_essd
      disk_capacity: 80
      disk_count: 1
      sys_disk_type: cloud_essd
      sys_disk_capacity: 120
  tags:
    team: data-platform

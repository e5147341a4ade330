# Kafka on the older EMR API. The brokers are the CORE group, which can grow but not shrink.
kind: alicloud_emr_cluster
name: order-events
region: cn-hangzhou
spec:
  name: order-events
  cluster_type: KAFKA
  emr_ver: EMR-3.38.3
  zone_id: cn-hangzhou-i
  vswitch_id: vsw-bp1example
  security_group_id: sg-bp1example
  key_pair_name: data-platform
  host_group:
    - host_group_name: master
      host_group_type: MASTER
      node_count: 1
      instance_type: ecs.g6.xlarge
      disk_type: cloud_essd
      disk_capacity: 80
      disk_count: 1
      sys_disk_type: cloud_essd
      sys_disk_capacity: 120
    - host_group_name: brokers
      host_group_type: CORE
      node_count: 3
      instance_type: ecs.g6.2xlarge
      disk_type: cloud_essd
      disk_capacity: 500
      disk_count: 4
      sys_disk_type: cloud_essd
      sys_disk_capacity: 120
  # Sent once the cluster is up, and again whenever it is edited or someone changes these items.
  modify_cluster_service_config:
    service_name: KAFKA
    config_params: '{"server.properties": {"log.retention.hours": "72", "num.partitions": "6"}}'
    comment: Keep three days of events
    refresh_host_config: true
  tags:
    team: orders

# A Kafka cluster with the REST proxy.
# Secrets: hdinsight-gateway-password, hdinsight-ssh-password, hdinsight-storage-key.
# Azure wants a password of 10 characters or more, with a digit, both cases and a symbol.
kind: azurerm_hdinsight_kafka_cluster
name: kafka-events
spec:
  name: contoso-kafka-events
  resource_group_name: data-platform
  location: West Europe
  cluster_version: "5.1"
  tier: Standard
  tls_min_version: "1.2"
  component_version:
    kafka: "3.2"
  gateway:
    username: ambari-admin
    password: { secret: hdinsight-gateway-password }
  storage_account:
    - storage_container_url: https://contosodata.blob.core.windows.net/kafka-events
      storage_account_key: { secret: hdinsight-storage-key }
      is_default: true
  roles:
    head_node:
      vm_size: Standard_E4_V3
      username: sshuser
      password: { secret: hdinsight-ssh-password }
    worker_node:
      vm_size: Standard_E8_V3
      username: sshuser
      password: { secret: hdinsight-ssh-password }
      target_instance_count: 4 # brokers can be added, never removed
      number_of_disks_per_node: 2
    zookeeper_node:
      vm_size: Standard_A4_V2
      username: sshuser
      password: { secret: hdinsight-ssh-password }
    kafka_management_node:
      vm_size: Standard_D4_V2
      password: { secret: hdinsight-ssh-password }
  rest_proxy:
    security_group_id: 3e9b6d14-58a7-4c20-b1f3-9d04c7a2e865
    security_group_name: kafka-clients
  encryption_in_transit_enabled: true
  tags:
    team: data-engineering

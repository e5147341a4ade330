# Spark on Azure HDInsight. Each environment has its own three secrets.
extends: common.yaml
kind: azurerm_hdinsight_spark_cluster
spec:
  name: risk-${var.environment}-spark
  resource_group_name: risk-${var.environment}
  location: West Europe
  cluster_version: "5.1"
  tier: Standard
  tls_min_version: "1.2"
  component_version:
    spark: "3.3"
  gateway:
    username: ambari-admin
    password: { secret: "risk-${var.environment}-gateway-password" }
  storage_account:
    - storage_container_url: https://risk${var.environment}.blob.core.windows.net/spark
      storage_account_key: { secret: "risk-${var.environment}-storage-key" }
      is_default: true
  roles:
    head_node: &node
      vm_size: Standard_E4_V3
      username: sshuser
      password: { secret: "risk-${var.environment}-ssh-password" }
    worker_node:
      <<: *node
      target_instance_count: 2
    zookeeper_node:
      <<: *node
      vm_size: Standard_A2_V2

# A Spark cluster on blob storage.
# Secrets: hdinsight-gateway-password, hdinsight-ssh-password, hdinsight-storage-key.
# Azure wants a password of 10 characters or more, with a digit, both cases and a symbol.
kind: azurerm_hdinsight_spark_cluster
name: spark-etl
spec:
  name: contoso-spark-etl # becomes contoso-spark-etl.azurehdinsight.net
  resource_group_name: data-platform
  location: West Europe
  cluster_version: "5.1"
  tier: Standard
  tls_min_version: "1.2"
  component_version:
    spark: "3.3"
  gateway:
    username: ambari-admin
    password: { secret: hdinsight-gateway-password }
  storage_account:
    - storage_container_url: https://contosodata.blob.core.windows.net/spark-etl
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
      target_instance_count: 3
    zookeeper_node:
      vm_size: Standard_A2_V2
      username: sshuser
      password: { secret: hdinsight-ssh-password }
  tags:
    team: data-engineering

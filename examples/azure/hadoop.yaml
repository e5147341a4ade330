# A Hadoop cluster that scales with its load, with an edge node for client tools.
# Secrets: hdinsight-gateway-password, hdinsight-ssh-password, hdinsight-storage-key.
# Azure wants a password of 10 characters or more, with a digit, both cases and a symbol.
kind: azurerm_hdinsight_hadoop_cluster
name: hadoop-batch
spec:
  name: contoso-hadoop-batch
  resource_group_name: data-platform
  location: West Europe
  cluster_version: "5.1"
  tier: Standard
  tls_min_version: "1.2"
  component_version:
    hadoop: "3.3"
  gateway:
    username: ambari-admin
    password: { secret: hdinsight-gateway-password }
  storage_account:
    - storage_container_url: https://contosodata.blob.core.windows.net/hadoop-batch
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
      target_instance_count: 3 # only where it starts: the autoscaler owns the number
      autoscale:
        capacity: { min_instance_count: 3, max_instance_count: 10 }
    zookeeper_node:
      vm_size: Standard_A2_V2
      username: sshuser
      password: { secret: hdinsight-ssh-password }
    edge_node: # any change here builds new edge nodes, and leaves the cluster running
      vm_size: Standard_E4_V3
      target_instance_count: 1
      install_script_action:
        - name: client-tools
          uri: https://contosodata.blob.core.windows.net/scripts/client-tools.sh
  tags:
    team: data-engineering

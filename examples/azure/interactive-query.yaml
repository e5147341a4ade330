# An Interactive Query cluster that grows for office hours, with a metastore that outlives it.
# Secrets: hdinsight-gateway-password, hdinsight-ssh-password, hdinsight-storage-key, hive-metastore-password.
# Azure wants a password of 10 characters or more, with a digit, both cases and a symbol.
kind: azurerm_hdinsight_interactive_query_cluster
name: hive-reporting
spec:
  name: contoso-hive-reporting
  resource_group_name: data-platform
  location: West Europe
  cluster_version: "5.1"
  tier: Standard
  tls_min_version: "1.2"
  component_version:
    interactive_hive: "3.1"
  gateway:
    username: ambari-admin
    password: { secret: hdinsight-gateway-password }
  storage_account:
    - storage_container_url: https://contosodata.blob.core.windows.net/hive-reporting
      storage_account_key: { secret: hdinsight-storage-key }
      is_default: true
  roles:
    head_node:
      vm_size: Standard_D13_V2
      username: sshuser
      password: { secret: hdinsight-ssh-password }
    worker_node:
      vm_size: Standard_D14_V2
      username: sshuser
      password: { secret: hdinsight-ssh-password }
      target_instance_count: 3
      autoscale:
        recurrence:
          timezone: W. Europe Standard Time # a Windows name
          schedule:
            - { days: [Monday, Tuesday, Wednesday, Thursday, Friday], time: "07:30", target_instance_count: 6 }
            - { days: [Monday, Tuesday, Wednesday, Thursday, Friday], time: "19:00", target_instance_count: 3 }
    zookeeper_node:
      vm_size: Standard_A4_V2
      username: sshuser
      password: { secret: hdinsight-ssh-password }
  metastores:
    hive:
      server: contoso-metastores.database.windows.net
      database_name: hive
      username: hive
      password: { secret: hive-metastore-password }
  tags:
    team: data-engineering

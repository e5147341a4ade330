# An HBase cluster on Data Lake Gen2 storage, with monitoring.
# Secrets: hdinsight-gateway-password, hdinsight-ssh-password, log-analytics-key.
# Azure wants a password of 10 characters or more, with a digit, both cases and a symbol.
kind: azurerm_hdinsight_hbase_cluster
name: hbase-profiles
spec:
  name: contoso-hbase-profiles
  resource_group_name: data-platform
  location: West Europe
  cluster_version: "5.1"
  tier: Standard
  tls_min_version: "1.2"
  component_version:
    hbase: "2.4"
  gateway:
    username: ambari-admin
    password: { secret: hdinsight-gateway-password }
  storage_account_gen2:
    filesystem_id: https://contosolake.dfs.core.windows.net/hbase-profiles
    storage_account_id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/data-platform/providers/Microsoft.Storage/storageAccounts/contosolake
    user_assigned_identity_id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/data-platform/providers/Microsoft.ManagedIdentity/userAssignedIdentities/hdinsight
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
  monitor:
    log_analytics_workspace_id: 7c1f0a52-93be-4d68-a0e4-5b2d8c6f1e37
    primary_key: { secret: log-analytics-key }
  tags:
    team: data-engineering

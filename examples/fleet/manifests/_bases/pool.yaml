# A node pool on Tencent Cloud TKE, which the cluster autoscaler sizes.
extends: common.yaml
kind: tencentcloud_kubernetes_node_pool
region: ap-guangzhou
spec:
  name: risk_${var.environment}
  cluster_id: ${var.tencent_cluster_id}
  vpc_id: ${var.tencent_vpc_id}
  subnet_ids: ${var.tencent_subnet_ids}
  min_size: 1
  max_size: 4
  node_os: tlinux3.1x86_64
  delete_keep_instance: false
  auto_scaling_config:
    instance_type: S5.LARGE8
    key_ids: [skey-b4vakk62]
    orderly_security_group_ids: ${var.tencent_security_group_ids}

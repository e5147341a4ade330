# Two GPU nodes with a scratch disk. An apply ends only once both are ready.
kind: tencentcloud_kubernetes_node_pool
name: tke-gpu
region: ap-guangzhou
spec:
  cluster_id: cls-d2xdg3io
  name: gpu_training
  vpc_id: vpc-4owdpnwr
  subnet_ids: [subnet-4o0zd840]
  min_size: 0
  max_size: 4
  desired_capacity: 2
  enable_auto_scale: false
  wait_node_ready: true
  node_os: tlinux3.1x86_64
  delete_keep_instance: false
  auto_scaling_config:
    instance_type: GN7.2XLARGE32
    system_disk_size: 100
    data_disk: # buys the disk
      - { disk_type: CLOUD_SSD, disk_size: 500, delete_with_instance: true }
    key_ids: [skey-b4vakk62]
    orderly_security_group_ids: [sg-cm7fbbf3]
  node_config:
    data_disk: # mounts it
      - { disk_type: CLOUD_SSD, disk_size: 500, file_system: xfs, auto_format_and_mount: true, mount_target: /scratch }
    gpu_args:
      driver: { name: NVIDIA-Linux-x86_64-470.182.03.run, version: 470.182.03 }
      cuda: { name: cuda_11.4.3_470.82.01_linux.run, version: 11.4.3 }
    # base64 of "#!/bin/sh" and "nvidia-smi -pm 1"
    user_data: IyEvYmluL3NoCm52aWRpYS1zbWkgLXBtIDEK
  taints:
    - { key: nvidia.com/gpu, value: present, effect: NoSchedule }
  tags:
    team: ml

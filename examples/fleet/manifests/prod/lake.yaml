extends: [../_bases/lake.yaml, _environment.yaml]
name: risk-prod-lake
spec:
  node_groups: # merged with the base's groups by name
    - node_group_name: core
      node_count: 4
      data_disks: [{ category: cloud_essd, size: 500, count: 4 }]
    - node_group_name: task
      node_count: 6

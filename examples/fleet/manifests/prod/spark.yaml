extends: [../_bases/spark.yaml, _environment.yaml]
name: risk-prod-spark
spec:
  roles:
    worker_node:
      vm_size: Standard_E8_V3
      target_instance_count: 6

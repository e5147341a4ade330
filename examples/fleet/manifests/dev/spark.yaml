extends: [../_bases/spark.yaml, _environment.yaml]
name: risk-dev-spark
spec:
  roles:
    worker_node:
      target_instance_count: 1

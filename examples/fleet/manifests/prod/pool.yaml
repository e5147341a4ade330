extends: [../_bases/pool.yaml, _environment.yaml]
name: risk-prod-pool
spec:
  min_size: 3
  max_size: 20

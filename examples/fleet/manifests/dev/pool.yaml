extends: [../_bases/pool.yaml, _environment.yaml]
name: risk-dev-pool
spec:
  max_size: 2

extends: ../_bases/pool.yaml
name: risk-dev-pool
spec:
  max_size: 2

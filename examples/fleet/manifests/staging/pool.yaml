extends: ../_bases/pool.yaml
name: risk-staging-pool

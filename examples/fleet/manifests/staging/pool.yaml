extends: [../_bases/pool.yaml, _environment.yaml]
name: risk-staging-pool

extends: [../_bases/lake.yaml, _environment.yaml]
name: risk-staging-lake

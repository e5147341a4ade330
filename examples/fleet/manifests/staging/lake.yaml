extends: ../_bases/lake.yaml
name: risk-staging-lake

extends: ../_bases/spark.yaml
name: risk-staging-spark

extends: [../_bases/spark.yaml, _environment.yaml]
name: risk-staging-spark

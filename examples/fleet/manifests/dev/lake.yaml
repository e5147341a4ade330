extends: [../_bases/lake.yaml, _environment.yaml]
name: risk-dev-lake
spec:
  node_groups:
    - task: null # dev does without the base's task group

# What `npx cdk deploy` deploys; `-c config=FILE` names another file. docs/deploying.md lists every setting.
name: drover
check_interval: 5m

# Keep the clouds that you use. Each credential_secret is a Secrets Manager secret that you create.
accounts:
  - name: default
    cloud: alicloud
    credential_secret: drover/credentials/alicloud
  - name: default
    cloud: azure
    credential_secret: drover/credentials/azure
  - name: default
    cloud: tencentcloud
    credential_secret: drover/credentials/tencentcloud

# Makes the roles for accounts with no stored key; see docs/keyless.md.
# keyless: true

# Teams, guardrails and approvals; see docs/sharing.md.
# rules: rules.yaml

# notifications:
#   emails: [platform@example.com]

# Who may do what on the control plane that runs this fleet. Its config names this file: "rules: rules.yaml".
# To check the manifests against it: drover validate -f manifests --rules rules.yaml

admins: ["arn:aws:iam::111122223333:role/platform"]

readers:
  - arn:aws:iam::111122223333:role/audit
  - arn:aws:iam::111122223333:role/drover-plan # the workflow's DROVER_READER_ROLE

teams:
  - name: risk
    callers: ["arn:aws:iam::111122223333:role/risk-*"] # the workflow's DROVER_OPERATOR_ROLE is one of them
    resources: ["risk-*"]
    secrets: ["risk-*"]
    workspaces: ["risk-*"]
    accounts: [default]
  - name: growth
    callers: ["arn:aws:iam::111122223333:role/growth-*"]
    resources: ["growth-*"]
    secrets: ["growth-*"]
    accounts: [default]

guardrails:
  - name: small-dev
    when: name.contains("-dev-")
    require: nodes <= 10
    message: A dev cluster has at most 10 nodes.
  - name: no-public-address
    # HDInsight has a public gateway unless its network is Outbound, which this fleet's clusters are not.
    when: cloud != "azure"
    require: "!public_ip"
    message: Nodes have no public address.
  - name: pay-as-you-go
    require: "!prepaid"
    message: Drover cannot release prepaid machines, so pay by the hour.
  - name: team-tag
    require: '"team" in tags'
    message: Add a team tag, so that the bill can be split.
    mode: warn

approvals:
  - name: production
    when: name.contains("-prod-") && destroys
    approvers: ["arn:aws:iam::111122223333:role/sre"]

# An hour short of the apply job's credentials, so that a job that waits can also follow the work.
approval_ttl: 2h

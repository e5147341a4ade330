# What every resource of the fleet has. Files under _ that have no name are bases, and are never applied.
policy:
  protect: ${var.protect}
spec:
  tags:
    team: risk
    environment: ${var.environment}

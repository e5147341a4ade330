# What this company pays, where that differs from the clouds' own prices. All of these figures are made up.
# The config names this file: "prices: prices.yaml". To try it: drover local --prices prices.yaml

currency: USD
rates: { CNY: 0.14 }

# The first entry that fits counts.
prices:
  - { cloud: alicloud, fee: "ecs.*7.xlarge", hourly: 0.15, currency: CNY }
  - { cloud: alicloud, fee: "ecs.*7.2xlarge", hourly: 0.3, currency: CNY }
  - { cloud: tencentcloud, region: ap-guangzhou, machine: S5.LARGE8, payment: hourly, hourly: 0.09 }
  - { cloud: azure, discount: 12 }

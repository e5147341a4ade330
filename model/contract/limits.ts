/** Chosen so that a resource's item, which holds a spec several times over, stays inside DynamoDB's 400 KB. */
export const LIMITS = {
  /** One document, as sent. */
  manifestBytes: 262_144,
  /** One manifest as compact JSON, once aliases are expanded and defaults filled in. */
  storedManifestBytes: 65_536,
  /** Lines of `---` or `...` in one text. */
  documentMarkers: 50_000,
  /** In one text. */
  lines: 1_000_000,
  nesting: 32,
  yamlAliases: 200,
  /** Values in one document, once aliases are expanded. */
  values: 20_000,
  pageSize: 100,
  /** Manifests in one request for plans, and its body. */
  batchPlans: 50,
  batchBytes: 1_048_576,
  /** The items of one reply. Lambda returns 6 MB at most, and escaping the body makes it grow. */
  replyBytes: 2_500_000,
  /** Names in an overview of the fleet. */
  overviewItems: 1000,
  /** Secrets Manager's own limit. */
  secretBytes: 65_536,
  secretsPerResource: 50,
  scheduleRules: 24,
  /** Nodes in one batch of a roll. */
  surge: 100,
  /** How far back a cost report may begin. */
  costDays: 400,
  messageLength: 500,
  /** Room for a time such as 20270131180000. */
  revision: 999_999_999_999_999,
} as const;

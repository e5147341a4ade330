/** US dollars in us-east-1, with no free tier. */
export const PRICE = {
  writeUnit: 0.625e-6,
  readUnit: 0.125e-6,
  invocation: 0.2e-6,
  gigabyteSecond: 0.0000133334,
  /** A standard request of up to 64 KB, and the surcharge for a fair queue. */
  queueRequest: 0.5e-6,
  apiRequest: 3.5e-6,
  logGigabyte: 0.5,
  secretRequest: 5e-6,
  secret: 0.4,
  alarmMetric: 0.1,
  metric: 0.3,
  dashboard: 3,
};

/** Assumed: Lambda's own start and report lines. */
export const LOG_DOLLARS = (700 / 2 ** 30) * PRICE.logGigabyte;

const CONSOLE_HOSTS = new Map([
  ['aws', 'console.aws.amazon.com'],
  ['aws-cn', 'console.amazonaws.cn'],
  ['aws-us-gov', 'console.amazonaws-us-gov.com'],
]);

/** The execution's page in the AWS console. */
export function executionUrl(arn: string): string | undefined {
  const [, partition = '', region] = /^arn:([\w-]+):states:([\w-]+):\d+:execution:[\w:.-]+$/.exec(arn) ?? [];
  const host = CONSOLE_HOSTS.get(partition);
  return host && `https://${host}/states/home?region=${region}#/v2/executions/details/${arn}`;
}

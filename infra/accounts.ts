import { Token } from 'aws-cdk-lib';
import type { ILayerVersion } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import type { Account } from '../model/accounts.ts';
import type { Environment } from '../model/contract/deployment.ts';
import { type Config, hasIdentities, SetupError } from './config.ts';
import { deployedSize } from './deployed-size.ts';
import { createLayeredFile } from './layers.ts';

/** How the accounts reach the functions. Either way they change with a function's version, and cost no call. */
export interface AccountDelivery {
  variables: Pick<Environment, 'DROVER_ACCOUNTS' | 'DROVER_ACCOUNTS_FILE'>;
  layer?: ILayerVersion;
}

/** Lambda allows 4,096 bytes of environment. The variables that every stack has take under 900, with the longest names. */
const FREE_BYTES = 3200;
const ROLE_VARIABLES_BYTES = 260;
const FILE_VARIABLE_BYTES = 60;

/** Lambda measures the variables as JSON, in which each quotation mark of this value is escaped. */
const bytesOf = (accounts: Account[]): number => deployedSize(JSON.stringify(accounts));

export function deliverAccounts(scope: Construct, config: Config): AccountDelivery {
  const { accounts } = config;
  const files = [config.rules, config.prices].filter(Boolean).length;
  const room = FREE_BYTES - (hasIdentities(config) ? ROLE_VARIABLES_BYTES : 0) - files * FILE_VARIABLE_BYTES;
  if (bytesOf(accounts) <= room) return { variables: { DROVER_ACCOUNTS: JSON.stringify(accounts) } };

  // CloudFormation fills in tokens in a template, but not in a file.
  const hasToken = (account: Account): boolean => Token.isUnresolved(JSON.stringify(account));
  const withTokens = accounts.filter(hasToken);
  if (bytesOf(withTokens) > room - FILE_VARIABLE_BYTES) {
    throw new SetupError(
      `${scope.node.path}: ${withTokens.length} accounts have a secret whose name is not known until it is deployed, ` +
        "which is more than a function's environment holds. Give each secret a secretName, and pass the secret itself.",
    );
  }
  const known = accounts.filter((account) => !hasToken(account));
  const { layer, path } = createLayeredFile(scope, 'Accounts', config, known);
  return { variables: { DROVER_ACCOUNTS: JSON.stringify(withTokens), DROVER_ACCOUNTS_FILE: path }, layer };
}

import { App } from 'aws-cdk-lib';
import { loadConfig, SetupError } from './config.ts';
import { DroverStack } from './stack.ts';

const app = new App();
try {
  new DroverStack(app, loadConfig(app.node.tryGetContext('config') ?? 'drover.config.yaml'));
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(error.message);
  process.exit(1);
}

import { injectLambdaContext } from '@aws-lambda-powertools/logger/middleware';
import middy from '@middy/core';
import httpHeaderNormalizer from '@middy/http-header-normalizer';
import type { APIGatewayProxyEvent, APIGatewayProxyResult } from 'aws-lambda';
import { answer } from '../api/router.ts';
import { logger, services } from '../aws/services.ts';

export const handler = middy<APIGatewayProxyEvent, APIGatewayProxyResult>()
  // Never the event, whatever the environment says: its body may be a secret.
  .use(injectLambdaContext(logger, { logEvent: false }))
  .use(httpHeaderNormalizer())
  .handler((event) => answer(services, event));

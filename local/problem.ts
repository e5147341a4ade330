import { type ServerResponse, STATUS_CODES } from 'node:http';

/** For a refusal that never reaches the API, in the form of the API's own. */
export function answerProblem(response: ServerResponse, status: number, code: string, detail: string): void {
  const problem = { type: 'about:blank', title: STATUS_CODES[status], status, code, detail };
  response.writeHead(status, { 'content-type': 'application/problem+json' }).end(JSON.stringify(problem));
}

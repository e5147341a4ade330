import { randomUUID } from 'node:crypto';
import type { Call, CloudSimulator, WireReply, WireRequest, World } from '../cloud.ts';
import type { Action } from './action.ts';
import { AUTO_SCALING_ACTIONS } from './auto-scaling.ts';
import { hourlyCostOf } from './bill.ts';
import { CLUSTER_ACTIONS } from './clusters.ts';
import { ApiError, refuseIf } from './errors.ts';
import { inventoryOf } from './inventory.ts';
import { recogniseKubernetes } from './kubernetes/api.ts';
import { AUTOMATION_ACTIONS, CVM_ACTIONS, WORKLOAD_PROTECTION_ACTIONS } from './machines.ts';
import { DISK_PRICE_ACTIONS } from './quotes.ts';
import { CREDENTIAL, checkSignature } from './signature.ts';
import { entry, type State } from './state.ts';
import { assumeRoleWithWebIdentity, FEDERATION, SIGN_IN } from './sts.ts';
import { CVM_SUPPLY_ACTIONS, SCALING_LIMIT_ACTIONS, VPC_ACTIONS } from './supply.ts';
import { SWITCHES } from './switches.ts';
import { TAG_ACTIONS } from './tags.ts';
import { TKE_ACTIONS } from './tke.ts';

/** All products share one address here, so the API version tells them apart. */
export const ACTIONS_BY_VERSION: Record<string, Record<string, Action>> = {
  '2018-05-25': { ...TKE_ACTIONS, ...CLUSTER_ACTIONS },
  '2018-04-19': { ...AUTO_SCALING_ACTIONS, ...SCALING_LIMIT_ACTIONS },
  // CVM, CBS and VPC have the same version.
  '2017-03-12': { ...CVM_ACTIONS, ...CVM_SUPPLY_ACTIONS, ...DISK_PRICE_ACTIONS, ...VPC_ACTIONS },
  '2020-10-28': AUTOMATION_ACTIONS,
  '2018-02-28': WORKLOAD_PROTECTION_ACTIONS,
  '2018-08-13': TAG_ACTIONS,
};

const reply = (members: object | undefined): WireReply => ({
  status: 200,
  body: { Response: { ...members, RequestId: randomUUID() } },
});

const errorReply = (Code: string, Message: string): WireReply => reply({ Error: { Code, Message } });

const isWrite = (action: string): boolean => action !== SIGN_IN && !/^(Describe|Inquiry)/.test(action);

function perform(name: string, request: WireRequest, state: State, world: World): object | undefined {
  const { method, headers, body } = request;
  refuseIf(method !== 'POST', 'UnsupportedProtocol', 'Only POST is simulated.');
  if (name === SIGN_IN) return assumeRoleWithWebIdentity(request, world);
  const role = checkSignature(request, world);
  const product = entry(ACTIONS_BY_VERSION, String(headers['x-tc-version']));
  if (!product) throw new ApiError('NoSuchVersion', 'The API version does not exist.');
  const action = entry(product, name);
  if (!action) throw new ApiError('InvalidAction', `The action ${name} does not exist.`);
  const isDenied =
    (role === 'reader' && isWrite(name)) || String(world.setting('tencentcloud.denied')).split(',').includes(name);
  refuseIf(isDenied, 'AuthFailure.UnauthorizedOperation', `You are not authorized to perform operation (${name}).`);
  const region = String(headers['x-tc-region'] ?? '');
  refuseIf(!region, 'MissingParameter', 'The request is missing `Region`.');
  refuseIf(!/^(ap|eu|na|sa|me)-[a-z-]+$/.test(region), 'UnsupportedRegion', `The region ${region} is not supported.`);
  return action.run({ state, world, region, role }, body);
}

function recognise(request: WireRequest, state: State, world: World): Call | undefined {
  const action = request.headers['x-tc-action'];
  if (typeof action !== 'string') return undefined;
  // Only the first figure is documented for its action; the second is what TKE states for its other actions.
  const perSecond = action === 'DescribeAutoScalingGroups' ? 60 : 20;
  return {
    action,
    write: isWrite(action),
    rateLimit: { bucket: `${request.headers['x-tc-region']} ${action}`, burst: perSecond, perSecond },
    run() {
      try {
        return reply(perform(action, request, state, world));
      } catch (error) {
        if (error instanceof ApiError) return errorReply(error.code, error.message);
        throw error;
      }
    },
    fail(fault) {
      if (fault === 'throttle') return errorReply('RequestLimitExceeded', 'The request rate exceeds the limit.');
      if (fault === 'error') return errorReply('InternalError', 'An internal error has occurred.');
      return errorReply('InvalidParameter.Param', `The request is not valid: ${request.body}`);
    },
  };
}

const simulator: CloudSimulator<State> = {
  cloud: 'tencentcloud',
  credential: CREDENTIAL,
  federation: FEDERATION,
  switches: SWITCHES,
  emptyState: () => ({ pools: {}, poolIds: {}, kept: {}, invocations: {} }),
  open: (state, world) => ({
    recognise: (request) => recognise(request, state, world),
    recogniseKubernetes: (request) => recogniseKubernetes(request, state, world),
    hourlyCost: () => hourlyCostOf(state, world),
    ...inventoryOf(state, world),
  }),
};

export const TENCENTCLOUD: CloudSimulator[] = [simulator];

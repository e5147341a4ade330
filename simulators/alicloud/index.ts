import type { CloudSimulator } from '../cloud.ts';
import type { OpenApi, SimulatedApi } from './api.ts';
import { ECS } from './ecs.ts';
import { EMR_V1 } from './emr-v1/index.ts';
import { EMR_V2 } from './emr-v2/index.ts';
import { Gateway } from './gateway.ts';
import type { Fleet } from './market.ts';
import { CREDENTIAL } from './signature.ts';
import { FEDERATION } from './sts.ts';
import { currencyOf, hourlyCostOf } from './tariff.ts';
import { VPC } from './vpc.ts';

const APIS: SimulatedApi[] = [EMR_V2, EMR_V1, VPC, ECS];

const simulator: CloudSimulator<Record<string, unknown>> = {
  cloud: 'alicloud',
  credential: CREDENTIAL,
  federation: FEDERATION,
  switches: Object.assign({}, ...APIS.map(({ switches }) => switches)),
  emptyState: () => ({}),

  open(state, world) {
    const fleet: Fleet = () => apis.flatMap((api) => api.instances?.() ?? []);
    const byVersion = new Map(
      APIS.map((api) => {
        state[api.version] ??= api.emptyState();
        return [api.version, api.open(state[api.version], world, fleet)];
      }),
    );
    const apis = [...byVersion.values()];
    const gateway = new Gateway(byVersion, world);
    const holderOf = (id: string): OpenApi | undefined =>
      apis.find((api) => api.inventory().some((item) => item.id === id));
    return {
      recognise: (request) => gateway.recognise(request),
      inventory: () => apis.flatMap((api) => api.inventory()),
      hourlyCost() {
        const billed = apis.flatMap((api) => api.billedInstances?.() ?? []);
        return { currency: currencyOf(world), amount: billed.reduce((sum, each) => sum + hourlyCostOf(each), 0) };
      },
      patch: (id, patch) => holderOf(id)?.patch(id, patch),
      remove: (id) => holderOf(id)?.remove(id),
    };
  },
};

export const ALICLOUD: CloudSimulator[] = [simulator];

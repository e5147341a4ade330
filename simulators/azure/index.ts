import type { CloudSimulator } from '../cloud.ts';
import { type AzureState, Estate } from './estate.ts';
import { CREDENTIAL, FEDERATION, recogniseSignIn } from './identity.ts';
import { inventory, patch } from './inventory.ts';
import { recognisePrices } from './retail-prices.ts';
import { recogniseManagement } from './routes.ts';
import { SWITCHES } from './switches.ts';
import { hourlyCost } from './tariff.ts';

const simulator: CloudSimulator<AzureState> = {
  cloud: 'azure',
  secure: true,
  credential: CREDENTIAL,
  federation: FEDERATION,
  switches: SWITCHES,
  emptyState: () => ({ clusters: {}, operations: {} }),
  open(state, world) {
    const estate = new Estate(state, world);
    const nameIn = (id: string): string => id.slice(id.lastIndexOf('/') + 1);
    return {
      recognise: (request) =>
        recogniseSignIn(request, world) ?? recognisePrices(request, world) ?? recogniseManagement(request, estate),
      inventory: () => inventory(estate),
      hourlyCost: () => hourlyCost(estate),
      patch: (id, change) => patch(estate.named(nameIn(id)), change),
      remove: (id) => estate.remove(nameIn(id)),
    };
  },
};

export const AZURE: CloudSimulator[] = [simulator];

import * as billing from './billing.ts';
import * as cluster from './cluster.ts';
import * as groups from './groups.ts';
import { addNodes, removeNodes } from './nodes.ts';
import * as rolling from './rolling.ts';
import * as software from './software.ts';

export const STEPS = { ...cluster, ...billing, ...groups, addNodes, removeNodes, ...rolling, ...software };

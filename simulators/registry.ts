import { ALICLOUD } from './alicloud/index.ts';
import { AZURE } from './azure/index.ts';
import type { CloudSimulator } from './cloud.ts';
import { TENCENTCLOUD } from './tencentcloud/index.ts';

export const SIMULATORS: CloudSimulator[] = [...ALICLOUD, ...AZURE, ...TENCENTCLOUD];

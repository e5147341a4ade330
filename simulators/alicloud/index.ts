import type { CloudSimulator } from '../cloud.ts';

export const ALICLOUD: CloudSimulator[] = [];

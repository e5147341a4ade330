import type { CloudSimulator } from '../cloud.ts';

export const TENCENTCLOUD: CloudSimulator[] = [];

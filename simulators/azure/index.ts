import type { CloudSimulator } from '../cloud.ts';

export const AZURE: CloudSimulator[] = [];

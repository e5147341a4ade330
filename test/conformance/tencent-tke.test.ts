import { SUBJECTS } from './subjects/tencent-tke.ts';
import { conformance } from './suite.ts';

for (const subject of SUBJECTS) await conformance(subject);

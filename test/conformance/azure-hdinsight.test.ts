import { SUBJECTS } from './subjects/azure-hdinsight.ts';
import { conformance } from './suite.ts';

for (const subject of SUBJECTS) await conformance(subject);

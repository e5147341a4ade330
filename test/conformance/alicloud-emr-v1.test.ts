import { SUBJECTS } from './subjects/alicloud-emr-v1.ts';
import { conformance } from './suite.ts';

for (const subject of SUBJECTS) await conformance(subject);

import { type TaskHandler, taskHandler } from '../aws/task-handler.ts';
import { plan } from '../engine/tasks/plan.ts';

export const handler: TaskHandler = taskHandler(plan);

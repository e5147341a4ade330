import { type TaskHandler, taskHandler } from '../aws/task-handler.ts';
import { finish } from '../engine/tasks/finish.ts';

export const handler: TaskHandler = taskHandler(finish);

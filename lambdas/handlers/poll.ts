import { type TaskHandler, taskHandler } from '../aws/task-handler.ts';
import { poll } from '../engine/tasks/poll.ts';

export const handler: TaskHandler = taskHandler(poll);

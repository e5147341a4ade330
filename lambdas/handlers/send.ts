import { type TaskHandler, taskHandler } from '../aws/task-handler.ts';
import { send } from '../engine/tasks/send.ts';

export const handler: TaskHandler = taskHandler(send);

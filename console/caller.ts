import { createContext } from 'preact';
import type { CallerView } from '../client/index.ts';

/** Undefined until the API has said. */
export const Caller = createContext<CallerView | undefined>(undefined);

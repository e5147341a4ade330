declare module 'dynalite' {
  import type { Server } from 'node:http';

  export default function dynalite(options?: { path?: string; createTableMs?: number }): Server;
}

declare module 'dynalite/db/index.js' {
  /** Its last argument is the callback. */
  export type Write = (...args: unknown[]) => void;

  export interface Store {
    db: Record<'put' | 'del' | 'batch', Write> & { open(): Promise<void> };
  }

  const stores: { create(options: { path: string; createTableMs: number }): Store };
  export default stores;
}

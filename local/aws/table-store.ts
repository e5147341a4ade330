import type { Server } from 'node:http';
import dynalite from 'dynalite';
import stores, { type Store, type Write } from 'dynalite/db/index.js';

/** What dynalite sends as a reply. An error of any other shape it throws from a callback, which ends the process. */
const REFUSAL = {
  statusCode: 500,
  body: { __type: 'InternalServerError', message: 'The local table cannot be written.' },
  toString: () => 'The local table cannot be written.',
};

/** After one write has failed, none is accepted: LevelDB's log is torn there, and it drops what follows on opening. */
function guardWrites({ db }: Store, onFailure: (error: unknown) => void): void {
  let failed = false;
  const guarded =
    (write: Write): Write =>
    (...args) => {
      const done = args.pop() as (error: unknown) => void;
      if (failed) return void setImmediate(done, REFUSAL);
      write(...args, (error: unknown) => {
        if (error) {
          failed = true;
          onFailure(error);
        }
        done(failed ? REFUSAL : null);
      });
    };
  for (const name of ['put', 'del', 'batch'] as const) db[name] = guarded(db[name]);
}

/** dynalite on a folder, not yet listening. */
export async function openTableStore(path: string, onWriteFailure: (error: unknown) => void): Promise<Server> {
  const { create } = stores;
  const store = create({ path, createTableMs: 0 });
  await store.db.open();
  guardWrites(store, onWriteFailure);
  // dynalite takes no store as an option, and does not show the one that it makes.
  stores.create = () => store;
  try {
    return dynalite();
  } finally {
    stores.create = create;
  }
}

import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessAbsent } from '../../client/errors.ts';
import {
  type ApprovalView,
  type DroverClient,
  isProblem,
  type OperationView,
  type ResourceView,
} from '../../client/index.ts';
import type { Manifest } from '../../model/manifest/envelope.ts';
import { CliError, messageOf } from '../failures.ts';
import { manifestLines } from '../manifests/rendered.ts';
import { type Job, runJobs } from '../operations/jobs.ts';
import { failureText } from '../output/operations.ts';
import type { Session } from '../session.ts';
import type { Subject } from './subject.ts';

/** What a step, or the clean-up, works with. */
export interface Attempt {
  signal: AbortSignal;
  /** Each operation is added as it was last seen, however it ended. */
  operations: OperationView[];
}

/** The requests of a trial, and what it knows of its object. The steps and the clean-up share it. */
export class TrialObject {
  readonly session: Session;
  readonly client: DroverClient;
  readonly subject: Subject;
  /** Holds the manifest that adopts the object, for as long as Drover may have no record of it. */
  readonly importFile: string;
  /** The last that was applied. */
  manifest: Manifest;
  externalId: string | undefined;
  /** When the `ttl` ends, as last read. */
  expiresAt: string | undefined;
  /** From just before it is forgotten until it is seen to be imported. */
  mayBeForgotten = false;
  /** A request that still awaited a second person when the trial stopped waiting. */
  pendingApproval: ApprovalView | undefined;

  constructor(session: Session, client: DroverClient, subject: Subject, folder: string) {
    this.session = session;
    this.client = client;
    this.subject = subject;
    this.importFile = join(folder, `${subject.name}.yaml`);
    this.manifest = subject.manifest;
  }

  get name(): string {
    return this.subject.name;
  }

  /** Undefined if Drover has no such resource. */
  async read(): Promise<ResourceView | undefined> {
    const resource = await unlessAbsent(this.client.getResource(this.name));
    this.externalId = resource?.status.external_id ?? this.externalId;
    this.expiresAt = resource?.status.transitions.find(({ state }) => state === 'expired')?.at;
    return resource;
  }

  /** Sends a request and shows its operation to the end. Throws unless that succeeds, or there is none. */
  async perform({ signal, operations }: Attempt, send: Job['send']): Promise<OperationView | undefined> {
    const [outcome] = await runJobs(this.session, [{ name: this.name, send }], { wait: true }, signal);
    const { status, operation, approval, problems = [] } = outcome ?? {};
    if (approval?.status === 'pending') this.pendingApproval = approval;
    if (operation) operations.push(operation);
    if (status === 'succeeded' || status === 'idle') return operation;
    signal.throwIfAborted();
    const reasons = problems.map(({ path, message }) => (path ? `${path}: ${message}` : message));
    throw new CliError(operation?.error ? failureText(operation.error) : reasons.join('; '));
  }

  /** Approved after the trial, a step's request would build or change an object that nobody looks after. */
  async withdrawRequest(): Promise<void> {
    if (!this.pendingApproval) return;
    await this.client.reject(this.pendingApproval.id, { message: 'The trial has ended.' }).catch((error) => {
      // Someone has just answered it, and the clean-up finds what came of that.
      if (!isProblem(error, 'conflict')) throw error;
    });
    this.pendingApproval = undefined;
  }

  /** The commands that remove the object, in order. */
  removalCommands(): string[] {
    const adopt = this.mayBeForgotten ? [this.session.commandLine('import', '-f', this.importFile)] : [];
    return [...adopt, this.session.commandLine('delete', this.name)];
  }

  async prepareToForget(): Promise<void> {
    const text = `${manifestLines(this.#adoption()).join('\n')}\n`;
    await writeFile(this.importFile, text, { mode: 0o600 }).catch((error) => {
      throw new CliError(`${this.importFile} cannot be written: ${messageOf(error)}.`);
    });
    this.mayBeForgotten = true;
  }

  async import(attempt: Attempt): Promise<OperationView | undefined> {
    const send = async (): ReturnType<Job['send']> =>
      (await this.client.importResource(this.name, this.#adoption())).operation;
    const operation = await this.perform(attempt, send);
    await this.discardImportFile();
    return operation;
  }

  async discardImportFile(): Promise<void> {
    this.mayBeForgotten = false;
    await rm(this.importFile, { force: true }).catch(() => undefined);
  }

  delete(attempt: Attempt, keep = false): Promise<OperationView | undefined> {
    return this.perform(attempt, async () => (await this.client.deleteResource(this.name, { keep })).operation);
  }

  /** With its spec, since the fields that make a delete complete may be ones that the cloud does not return. */
  #adoption(): Manifest {
    return { ...this.manifest, external_id: this.externalId };
  }
}

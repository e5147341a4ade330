import { expect } from 'vitest';
import { EMR_V2_CLUSTER as kind } from '../../clouds/alicloud/emr-v2/cluster.ts';
import { diff } from '../../model/spec/diff.ts';
import { formatPath, overlaps } from '../../model/spec/paths.ts';
import { shapeOf } from '../../model/spec/shape.ts';
import { edited, SECRETS } from './specs.ts';

/** Takes one cluster through the kind's steps by hand, so that a test can look between a send and its polls. */
export class Cluster {
  target = { externalId: '' };

  constructor(cloud, spec) {
    this.cloud = cloud;
    this.desired = spec;
    this.applied = spec;
  }

  static async create(cloud, spec) {
    const cluster = new Cluster(cloud, spec);
    await cluster.run(kind.planCreate(spec));
    return cluster;
  }

  get inventory() {
    return this.cloud.simulation.inventory().find(({ id }) => id === this.target.externalId);
  }

  observe(purpose = undefined) {
    return kind.observe(this.cloud.client, this.target, [this.desired, this.applied], purpose);
  }

  async changes(applied = this.applied) {
    const { spec: observed } = await this.observe();
    return diff(shapeOf(kind.schema), { desired: this.desired, applied, observed });
  }

  /** Field rules and the plan can each refuse; both are given by path in `refused`. */
  async plan(edits = {}) {
    this.desired = edited(this.applied, edits);
    const all = await this.changes();
    const changes = all.filter(({ mode }) => mode === 'in-place');
    const plan = kind.plan({ desired: this.desired, applied: this.applied, observed: await this.observe(), changes });
    const refused = Object.fromEntries([
      ...all.filter(({ mode }) => mode === 'refused').map(({ path, reason }) => [formatPath(path), reason]),
      ...plan.refusals.map(({ path, message }) => [formatPath(path), message]),
    ]);
    return { ...plan, refused, summaries: plan.steps.map(({ summary }) => summary) };
  }

  async send({ step, input }) {
    const reveal = (value) => (typeof value === 'string' ? value : SECRETS[value.secret]);
    const { cloud, desired, target } = this;
    const context = { client: cloud.client, desired, target, owner: 'owner', token: desired.cluster_name, reveal };
    const receipt = await kind.steps[step].send(context, input);
    if (receipt.externalId) this.target = { externalId: receipt.externalId };
    return receipt;
  }

  async poll({ step, input, covers }, receipt) {
    const shows = async () => {
      const changes = await this.changes(this.desired);
      return !changes.some(({ path }) => covers.some((covered) => overlaps(covered, path)));
    };
    const { cloud, target, desired: applied } = this;
    const context = { client: cloud.client, target, receipt, applied, observe: () => this.observe(), shows };
    return kind.steps[step].poll?.(context, input) ?? { state: (await shows()) ? 'done' : 'pending' };
  }

  /** Makes the calls exactly as the plan previewed them. */
  async run({ steps }) {
    for (const step of steps) {
      const receipt = await this.send(step);
      this.cloud.wait(10);
      expect(await this.poll(step, receipt), step.summary).toEqual({ state: 'done' });
    }
    this.applied = this.desired;
  }

  async nodesIn(group) {
    return (await kind.rolling.list(this.cloud.client, this.target)).filter((node) => node.group === group);
  }

  /** Replaces all of a group's nodes in one batch, with a fresh read before each part. */
  async roll(group) {
    const { rolling } = kind;
    const run = async (plan) => this.run({ steps: [plan(await this.observe('roll'))].flat() });
    const old = (await this.nodesIn(group)).map(({ id }) => id);
    const saved = JSON.parse(JSON.stringify(rolling.settingsOf(await this.observe('roll'), group)));
    await run((observed) => rolling.prepare(observed, group, 2 * old.length));
    await run((observed) => rolling.resize(observed, group, 2 * old.length, old.join()));
    await run((observed) => rolling.remove(observed, group, old));
    await run((observed) => rolling.putBack(observed, group, saved));
  }

  async apply(edits) {
    const plan = await this.plan(edits);
    expect(plan.refused).toEqual({});
    await this.run(plan);
    return plan;
  }
}

/** The parameters of each request from now on, by their dotted names. */
export function recordRequests(cloud) {
  const requests = [];
  cloud.simulation.intercept = (_call, { body }) => void requests.push(Object.fromEntries(new URLSearchParams(body)));
  return requests;
}

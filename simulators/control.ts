import * as z from 'zod';
import type { WireReply, WireRequest } from './cloud.ts';
import { trustSchema } from './federation.ts';
import { faultSchema, type Simulation } from './simulation.ts';
import { SWITCHES } from './switches.ts';

const patchSchema = z.strictObject({
  tags: z.record(z.string(), z.string().nullable()).optional(),
  nodes: z.record(z.string(), z.int().min(0).max(5000)).optional(),
});

const VALUE_SCHEMAS = { boolean: z.boolean(), number: z.number().min(0), string: z.string() };

const switchesSchema = z.strictObject(
  Object.fromEntries(
    Object.entries(SWITCHES).map(([name, each]) => [
      name,
      VALUE_SCHEMAS[typeof each.default as keyof typeof VALUE_SCHEMAS].optional(),
    ]),
  ),
);

const ok = (body: unknown): WireReply => ({ status: 200, body });
const refused = (status: number, error: string): WireReply => ({ status, body: { error } });

/** The `/_sim` routes, which look at and meddle with the clouds from outside. */
export function control(simulation: Simulation, request: WireRequest): WireReply {
  try {
    return route(simulation, request);
  } catch (error) {
    if (error instanceof z.ZodError) return refused(400, z.prettifyError(error));
    if (error instanceof SyntaxError || error instanceof URIError) return refused(400, error.message);
    throw error;
  }
}

function route(simulation: Simulation, { method, url, body }: WireRequest): WireReply {
  const id = url.pathname.match(/^\/_sim\/inventory\/(.+)$/)?.[1];
  if (id && ['PATCH', 'DELETE'].includes(method)) return meddle(simulation, decodeURIComponent(id), method, body);
  switch (`${method} ${url.pathname}`) {
    case 'GET /_sim/inventory':
      return ok(simulation.inventory());
    case 'GET /_sim/bill':
      return ok(simulation.bill());
    case 'GET /_sim/calls':
      return ok(simulation.calls);
    case 'POST /_sim/faults':
      simulation.faults.push(faultSchema.parse(JSON.parse(body)));
      return ok(simulation.faults);
    case 'DELETE /_sim/faults':
      simulation.faults = [];
      return ok([]);
    case 'PATCH /_sim/switches':
      for (const [name, value] of Object.entries(switchesSchema.parse(JSON.parse(body)))) {
        if (value !== undefined) simulation.switches.set(name, value);
      }
      return ok(switchesOf(simulation));
    case 'GET /_sim/switches':
      return ok(switchesOf(simulation));
    case 'PUT /_sim/trust':
      simulation.snapshot.trust = trustSchema.parse(JSON.parse(body));
      return ok(simulation.snapshot.trust);
    case 'GET /_sim/trust':
      return ok(simulation.snapshot.trust ?? null);
    default:
      return refused(404, `There is no route ${method} ${url.pathname}.`);
  }
}

function switchesOf(simulation: Simulation): unknown[] {
  return Object.entries(SWITCHES).map(([name, each]) => ({ name, value: simulation.setting(name), ...each }));
}

function meddle(simulation: Simulation, id: string, method: string, body: string): WireReply {
  const cloud = simulation.holderOf(id);
  if (!cloud) return refused(404, `Nothing in the inventory has the id ${id}.`);
  if (method === 'DELETE') {
    cloud.remove(id);
    return ok({ deleted: id });
  }
  const problem = cloud.patch(id, patchSchema.parse(JSON.parse(body)));
  return problem ? refused(400, problem) : ok(cloud.inventory().find((item) => item.id === id));
}

import * as z from 'zod';
import type { Partly } from '../../../model/kind.ts';
import { field, inPlace, local, replaces, withOutputs } from '../../../model/spec/fields.ts';
import type { Path } from '../../../model/spec/paths.ts';
import { refusesRemoval } from '../../kit/removal.ts';
import { idOf, launchSchema } from './launch-schema.ts';
import { nodeSchema } from './node-schema.ts';

export const DEFAULT_OS = 'tlinux2.4x86_64';

/** A pool is one group of nodes, and this is its name. */
export const GROUP = 'nodes';

export const MOST_NODES = 2000;

export const isCustomImage = (os: string | undefined): boolean => os?.startsWith('img-') ?? false;

const size = z.int().min(0).max(MOST_NODES);

const labelKey = z
  .string()
  .regex(
    /^([a-z\d.-]{1,253}\/)?[A-Za-z\d]([\w.-]{0,61}[A-Za-z\d])?$/,
    'must be a Kubernetes key such as example.com/tier',
  );
const labelValue = z
  .string()
  .regex(/^([a-z\d]([\w.-]{0,61}[a-z\d])?)?$/i, 'must be up to 63 letters and digits, with . _ or - between them');

/** Tencent's own tags, which nobody else may set. */
export const SYSTEM_TAG = /^(qcs|tencentcloud):/;
const tagKey = z
  .string()
  .min(1)
  .max(127)
  .refine((key) => !SYSTEM_TAG.test(key), 'has a prefix that Tencent keeps for itself');

const groupName = z
  .string()
  .regex(/^[\p{Script=Han}\w.-]+$/u, 'must be Chinese characters, letters, digits, _ . or -')
  .refine((name) => Buffer.byteLength(name) <= 55, 'must be at most 55 bytes');

const taint = z.strictObject({
  key: field(labelKey, "The taint's key."),
  value: field(labelValue.default(''), "The taint's value."),
  effect: field(z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']), 'NoExecute also evicts running pods.'),
});

const annotation = z.strictObject({
  name: field(labelKey, "The annotation's key."),
  value: field(z.string(), "The annotation's value."),
});

const pool = z.strictObject({
  cluster_id: replaces(idOf('cls'), 'The TKE cluster that the nodes join.'),
  name: inPlace(z.string().min(1).max(63), "The pool's name."),
  min_size: inPlace(size, 'The fewest nodes.'),
  max_size: inPlace(size, 'The most nodes.'),
  desired_capacity: inPlace(
    size.optional(),
    'How many nodes to run; `min_size` in a new pool. With `enable_auto_scale`, an edit is applied once and the autoscaler takes it from there.',
    { autoscaled: { when: (pool) => pool.enable_auto_scale !== false, edits: 'applied-once' } },
  ),
  enable_auto_scale: inPlace(z.boolean().default(true), 'Lets the cluster autoscaler set the number of nodes.'),
  wait_node_ready: local(
    z.boolean().optional(),
    'A create or resize ends only when its nodes are ready. Needs `enable_auto_scale: false`.',
  ),
  scale_tolerance: local(
    z.int().min(0).max(100).optional(),
    'The percentage of nodes that `wait_node_ready` waits for; 100 if unset.',
  ),
  vpc_id: replaces(idOf('vpc'), "The cluster's network."),
  subnet_ids: replaces(z.array(idOf('subnet')).optional(), 'Where nodes are placed, highest priority first.'),
  retry_policy: replaces(
    z.enum(['IMMEDIATE_RETRY', 'INCREMENTAL_INTERVALS', 'NO_RETRY']).optional(),
    'What Auto Scaling does after it fails to buy machines.',
    { resetsTo: 'IMMEDIATE_RETRY' },
  ),
  scaling_mode: replaces(
    z.enum(['CLASSIC_SCALING', 'WAKE_UP_STOPPED_SCALING']).optional(),
    'WAKE_UP_STOPPED_SCALING starts stopped machines before it buys new ones.',
    { resetsTo: 'CLASSIC_SCALING', emptyIsUnset: true },
  ),
  auto_update_instance_tags: replaces(z.boolean().optional(), "Passes the group's tag edits on to running machines.", {
    resetsTo: false,
  }),
  multi_zone_subnet_policy: inPlace(
    z.enum(['PRIORITY', 'EQUALITY']).optional(),
    'PRIORITY fills subnets in order; EQUALITY spreads nodes over them.',
    { resetsTo: 'PRIORITY' },
  ),
  scaling_group_name: inPlace(groupName.optional(), "The scaling group's name, unique in the account.", {
    refuses: refusesRemoval('a scaling group always has a name; keep it or give another'),
    emptyIsUnset: true,
  }),
  zones: inPlace(
    z.array(z.string().min(1)).optional(),
    'Zones, for the classic network. In a VPC the subnets decide.',
    {
      read: 'sometimes',
    },
  ),
  scaling_group_project_id: inPlace(z.int().min(0).optional(), 'The project that the machines belong to.', {
    resetsTo: 0,
  }),
  default_cooldown: inPlace(z.int().min(0).max(3600).optional(), 'Seconds between scaling activities.', {
    resetsTo: 300,
  }),
  termination_policies: inPlace(
    z
      .array(z.enum(['OLDEST_INSTANCE', 'NEWEST_INSTANCE']))
      .length(1)
      .optional(),
    'Which nodes a shrink removes first.',
    { resetsTo: ['OLDEST_INSTANCE'], emptyIsUnset: true },
  ),
  labels: inPlace(z.record(labelKey, labelValue).optional(), 'Kubernetes labels. A change reaches running nodes.'),
  taints: inPlace(z.array(taint).optional(), 'Kubernetes taints. A change reaches running nodes.', {
    key: ['key', 'effect'],
  }),
  annotations: inPlace(z.array(annotation).optional(), 'Kubernetes annotations for the nodes.', {
    key: 'name',
    open: true,
  }),
  tags: inPlace(z.record(tagKey, z.string().max(255)).optional(), 'Cloud tags, which are passed on to the machines.'),
  unschedulable: replaces(z.int().min(0).optional(), 'Anything but 0 makes nodes join cordoned.', {
    resetsTo: 0,
    same: (declared, found) => Boolean(declared) === Boolean(found),
  }),
  node_os: inPlace(z.string().min(1).optional(), "An OS name, or a custom image's `img-` id, for new nodes.", {
    resetsTo: DEFAULT_OS,
  }),
  node_os_type: inPlace(z.enum(['GENERAL', 'DOCKER_CUSTOMIZE']).optional(), 'The edition of a public image.', {
    resetsTo: 'GENERAL',
    read: 'sometimes',
    emptyIsUnset: true,
  }),
  deletion_protection: inPlace(z.boolean().optional(), 'Refuses a delete or a replacement while it is on.', {
    resetsTo: false,
  }),
  delete_keep_instance: local(
    z.boolean().default(true),
    'True leaves the machines running, and billed, when the pool is deleted.',
  ),
  auto_scaling_config: inPlace(launchSchema, 'The launch configuration. A change reaches new nodes only.'),
  node_config: inPlace(nodeSchema.optional(), 'How a new node is set up.', { resetsTo: {} }),
});

export const OUTPUTS = [
  'status',
  'node_count',
  'autoscaling_added_total',
  'manually_added_total',
  'launch_config_id',
  'auto_scaling_group_id',
];

export const schema = withOutputs(OUTPUTS, pool);

export type Spec = z.infer<typeof schema>;

/** The name that the tables of this folder use for a path. A field of the two nested blocks goes by its own name. */
export function fieldOf([first = '', second = first]: Path): string {
  return first === 'auto_scaling_config' || first === 'node_config' ? second : first;
}

/** Either field cordons new nodes, whatever the other says, as in Terraform. */
export const isCordoned = ({ unschedulable, node_config }: Partly<Spec>): boolean =>
  Boolean(unschedulable) || node_config?.is_schedule === false;

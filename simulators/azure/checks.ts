import { BUILD, COMPONENTS, coresOf } from './catalogue.ts';
import type { Autoscale, ClusterBody, Role } from './definitions.ts';
import { type Cluster, type Estate, equalIgnoringCase, roleIn, type ServiceError } from './estate.ts';
import { frontDoorError } from './replies.ts';

const complaint = (wrong: unknown, message: string): string[] => (wrong ? [message] : []);

export function passwordComplaints(password: string | undefined, whose: string): string[] {
  const strong = [/^[^'"`\\]{10,}$/, /\d/, /[a-z]/, /[A-Z]/, /[^\da-z]/i].every((rule) => rule.test(password ?? ''));
  const rule = 'at least 10 characters with a digit, an upper-case letter, a lower-case letter and a symbol';
  return complaint(!strong, `The ${whose} password must have ${rule}.`);
}

export function autoscaleComplaints(kind: string, { capacity, recurrence }: Autoscale = {}): string[] {
  return [
    ...complaint(capacity && recurrence, 'Autoscale takes either capacity or recurrence.'),
    ...complaint(capacity && !/^(hadoop|spark)$/i.test(kind), `Load-based autoscale is not supported for ${kind}.`),
    ...complaint(recurrence && /^kafka$/i.test(kind), `Autoscale is not supported for ${kind}.`),
    ...complaint(
      capacity && capacity.minInstanceCount > capacity.maxInstanceCount,
      'The autoscale bounds are reversed.',
    ),
  ];
}

const FIXED_COUNTS: Record<string, number> = { headnode: 2, zookeepernode: 3, kafkamanagementnode: 2 };

function roleComplaints(kind: string, role: Role): string[] {
  const { name, targetInstanceCount: count, autoscale } = role;
  const login = role.osProfile?.linuxOperatingSystemProfile;
  const { minInstanceCount = count, maxInstanceCount = count } = autoscale?.capacity ?? {};
  const isWorker = equalIgnoringCase(name, 'workernode');
  return [
    ...complaint(!isWorker && FIXED_COUNTS[name.toLowerCase()] !== count, `There cannot be ${count} of role ${name}.`),
    ...(login?.sshProfile?.publicKeys.length ? [] : passwordComplaints(login?.password, name)),
    ...autoscaleComplaints(kind, autoscale),
    ...complaint(
      count < minInstanceCount || count > maxInstanceCount,
      'The worker count is outside the autoscale bounds.',
    ),
    ...complaint(isWorker && /^kafka$/i.test(kind) && !role.dataDisksGroups?.length, 'Kafka workers need data disks.'),
  ];
}

function storageComplaints({ properties, identity }: ClusterBody): string[] {
  const accounts = properties.storageProfile.storageaccounts;
  const outbound = equalIgnoringCase(properties.networkProperties?.resourceProviderConnection ?? '', 'Outbound');
  const assigned = Object.keys(identity?.userAssignedIdentities ?? {});
  return [
    ...complaint(
      accounts.filter(({ isDefault }) => isDefault).length !== 1,
      'Exactly one storage account must be the default.',
    ),
    ...accounts.flatMap(({ name, key, msiResourceId, resourceId }) => [
      ...complaint(!name, 'The storage account name cannot be empty.'),
      ...complaint(name.split('.')[1] === 'privatelink', `The endpoint type of ${name} is neither blob nor dfs.`),
      ...complaint(!key && !msiResourceId, `Storage account ${name} has neither a key nor an identity.`),
      ...complaint(outbound && !resourceId, `Storage account ${name} needs a resource id for an outbound connection.`),
      ...complaint(
        msiResourceId && !assigned.some((id) => equalIgnoringCase(id, msiResourceId)),
        `The identity of storage account ${name} is not assigned to the cluster.`,
      ),
    ]),
    ...complaint(
      !outbound && equalIgnoringCase(properties.networkProperties?.privateLink ?? '', 'Enabled'),
      'Private Link needs an outbound resource provider connection.',
    ),
  ];
}

/** What HDInsight refuses at once. */
export function createComplaints(name: string, body: ClusterBody): string[] {
  const { clusterVersion, clusterDefinition, computeProfile, kafkaRestProperties, securityProfile, tier } =
    body.properties;
  const { kind, componentVersion = {}, configurations } = clusterDefinition;
  const offered = COMPONENTS.get(kind.toLowerCase());
  return [
    ...complaint(!/^[a-z\d][a-z\d-]{1,57}[a-z\d]$/i.test(name), `The cluster name '${name}' is not valid.`),
    ...complaint(!['default', '5.1', BUILD].includes(clusterVersion), `Version ${clusterVersion} is not supported.`),
    ...complaint(!offered, `Cluster kind ${kind} is not supported.`),
    ...Object.entries(componentVersion).flatMap(([component, version]) =>
      complaint(
        !equalIgnoringCase(component, kind) || version !== offered,
        `${component} ${version} is not in HDInsight 5.1.`,
      ),
    ),
    ...complaint(!configurations.gateway?.['restAuthCredential.username'], 'The gateway needs a user name.'),
    ...passwordComplaints(configurations.gateway?.['restAuthCredential.password'], 'gateway'),
    ...complaint(!roleIn(body, 'headnode') || !roleIn(body, 'workernode'), 'Head and worker roles are required.'),
    ...computeProfile.roles.flatMap((role) => roleComplaints(kind, role)),
    ...storageComplaints(body),
    ...complaint(kafkaRestProperties && !roleIn(body, 'kafkamanagementnode'), 'The REST proxy needs management nodes.'),
    ...complaint(securityProfile && !equalIgnoringCase(tier, 'Premium'), 'A security profile needs the Premium tier.'),
  ];
}

/** What a dry run reports, but a real request finds out only after it has been accepted. */
export function sizeError(roles: Role[]): ServiceError | undefined {
  const wrong = roles.find(({ hardwareProfile }) => !coresOf(hardwareProfile.vmSize));
  if (!wrong) return undefined;
  const message = `VM size '${wrong.hardwareProfile.vmSize}' is invalid or not supported for role '${wrong.name}'.`;
  return { code: 'InvalidDocumentErrorCode', message };
}

export function scriptError(scripts: { name: string; uri: string }[]): ServiceError | undefined {
  const failing = scripts.find(({ uri }) => uri.endsWith('/fail.sh'));
  return failing && { code: 'CustomizationFailedErrorCode', message: `Script ${failing.name} failed.` };
}

export function coresFor(roles: Role[]): number {
  return roles.reduce((sum, role) => sum + role.targetInstanceCount * (coresOf(role.hardwareProfile.vmSize) ?? 0), 0);
}

export function rolesOf({ body, applications }: Cluster): Role[] {
  return [body, ...applications.map((each) => each.body)].flatMap(({ properties }) => properties.computeProfile.roles);
}

export const coresUsed = (cluster: Cluster): number => coresFor(rolesOf(cluster));

/** Refuses a request for more nodes, or gives the error with which it will fail. */
export function allocate({ world }: Estate, region: string): ServiceError | undefined {
  const capacity = world.setting('azure.capacity');
  if (capacity === 'refused') {
    throw frontDoorError(409, 'SkuNotAvailable', `The requested size is currently not available in '${region}'.`);
  }
  if (capacity !== 'fails') return undefined;
  return { code: 'AllocationFailed', message: `'${region}' has too little capacity for the requested VM size.` };
}

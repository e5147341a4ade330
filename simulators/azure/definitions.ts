import * as z from 'zod';
import { badRequest, frontDoorError } from './replies.ts';

// The request bodies of API version 2021-06-01. A field that the definition lacks is refused, so a misspelling shows.

const text = z.string().optional();
const flag = z.boolean().optional();
const texts = z.array(z.string()).optional();
const count = z.int32();
const oneOf = (...words: string[]): z.ZodString => z.string().regex(new RegExp(`^(${words.join('|')})$`, 'i'));

const bounds = { minInstanceCount: count.min(1), maxInstanceCount: count.min(1) };

const autoscale = z.strictObject({
  capacity: z.strictObject(bounds).optional(),
  recurrence: z
    .strictObject({
      timeZone: z.string().regex(/ Time( \(Mexico\))?$|^UTC/),
      schedule: z.array(
        z.strictObject({
          days: z.array(z.string().regex(/^(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day$/)).min(1),
          timeAndCapacity: z.strictObject({ time: z.string().regex(/^\d\d:\d\d$/), ...bounds }),
        }),
      ),
    })
    .optional(),
});

const script = { name: z.string().min(1), uri: z.url() };

const role = z.strictObject({
  name: z.string(),
  minInstanceCount: count.optional(),
  targetInstanceCount: count.min(1),
  autoscale: autoscale.optional(),
  hardwareProfile: z.strictObject({ vmSize: z.string() }),
  osProfile: z
    .strictObject({
      linuxOperatingSystemProfile: z.strictObject({
        username: z.string().min(1),
        password: text,
        sshProfile: z.strictObject({ publicKeys: z.array(z.strictObject({ certificateData: z.string() })) }).optional(),
      }),
    })
    .optional(),
  virtualNetworkProfile: z.strictObject({ id: z.string(), subnet: z.string() }).optional(),
  dataDisksGroups: z.array(z.strictObject({ disksPerNode: count.min(1) })).optional(),
  scriptActions: z.array(z.strictObject({ ...script, parameters: z.string() })).optional(),
  encryptDataDisks: flag,
});

const storageAccount = z.strictObject({
  name: z.string(),
  isDefault: flag,
  container: text,
  fileSystem: text,
  key: text,
  resourceId: text,
  msiResourceId: text,
  saskey: text,
  fileshare: text,
});

const ipConfiguration = z.strictObject({
  name: z.string(),
  properties: z
    .strictObject({
      primary: flag,
      privateIPAddress: text,
      privateIPAllocationMethod: oneOf('dynamic', 'static', '').optional(),
      subnet: z.strictObject({ id: text }).optional(),
    })
    .optional(),
});

const tags = z
  .record(z.string().regex(/^[^<>%&\\?/]{1,512}$|^hidden-/), z.string().max(256))
  .refine((all) => Object.keys(all).length <= 50, 'A resource can have 50 tags at most')
  .refine(
    (all) => new Set(Object.keys(all).map((name) => name.toLowerCase())).size === Object.keys(all).length,
    'A tag is repeated',
  );

export const clusterBody = z.strictObject({
  location: z.string(),
  tags: tags.optional(),
  zones: z.array(oneOf('1', '2', '3')).optional(),
  identity: z
    .strictObject({ type: z.string(), userAssignedIdentities: z.record(z.string(), z.strictObject({})).optional() })
    .optional(),
  properties: z.strictObject({
    clusterVersion: z.string(),
    osType: oneOf('Linux'),
    tier: oneOf('Standard', 'Premium').default('Standard'),
    minSupportedTlsVersion: z
      .string()
      .regex(/^(1\.[0-3])?$/)
      .optional(),
    clusterDefinition: z.strictObject({
      kind: z.string(),
      componentVersion: z.record(z.string(), z.string()).optional(),
      configurations: z.record(z.string(), z.record(z.string(), z.union([z.string(), z.boolean().transform(String)]))),
    }),
    computeProfile: z.strictObject({ roles: z.array(role) }),
    storageProfile: z.strictObject({ storageaccounts: z.array(storageAccount) }),
    networkProperties: z
      .strictObject({
        resourceProviderConnection: oneOf('Inbound', 'Outbound').optional(),
        privateLink: oneOf('Enabled', 'Disabled').optional(),
      })
      .optional(),
    privateLinkConfigurations: z
      .array(
        z.strictObject({
          name: z.string(),
          properties: z.strictObject({ groupId: z.string(), ipConfigurations: z.array(ipConfiguration) }),
        }),
      )
      .optional(),
    computeIsolationProperties: z.strictObject({ enableComputeIsolation: flag, hostSku: text }).optional(),
    diskEncryptionProperties: z
      .strictObject({
        vaultUri: text,
        keyName: text,
        keyVersion: text,
        encryptionAlgorithm: oneOf('RSA-OAEP', 'RSA-OAEP-256', 'RSA1_5', '').optional(),
        msiResourceId: text,
        encryptionAtHost: flag,
      })
      .optional(),
    encryptionInTransitProperties: z.strictObject({ isEncryptionInTransitEnabled: flag }).optional(),
    securityProfile: z
      .strictObject({
        directoryType: oneOf('ActiveDirectory'),
        domain: z.string(),
        organizationalUnitDN: text,
        ldapsUrls: texts,
        domainUsername: z.string(),
        domainUserPassword: text,
        clusterUsersGroupDNs: texts,
        aaddsResourceId: text,
        msiResourceId: text,
      })
      .optional(),
    kafkaRestProperties: z
      .strictObject({ clientGroupInfo: z.strictObject({ groupName: z.string(), groupId: z.guid() }) })
      .optional(),
  }),
});

const runtimeScripts = z.array(z.strictObject({ ...script, parameters: text, roles: z.array(z.string()).min(1) }));

export const applicationBody = z.strictObject({
  tags: tags.optional(),
  properties: z.strictObject({
    applicationType: oneOf('CustomApplication'),
    computeProfile: z.strictObject({
      roles: z.tuple([role.extend({ name: oneOf('edgenode'), targetInstanceCount: count.min(1).max(25) })]),
    }),
    installScriptActions: runtimeScripts.min(1),
    uninstallScriptActions: runtimeScripts.default([]),
    httpsEndpoints: z
      .array(
        z.strictObject({
          accessModes: texts,
          destinationPort: count.optional(),
          privateIPAddress: text,
          subDomainSuffix: text,
          disableGatewayAuth: flag,
        }),
      )
      .default([]),
  }),
});

export const validationBody = clusterBody.extend({ name: z.string(), type: z.string() });
export const nameBody = z.strictObject({ name: z.string(), type: oneOf('clusters') });
export const tagsBody = z.strictObject({ tags: tags.default({}) });
export const resizeBody = z.strictObject({ targetInstanceCount: count.min(1) });
export const autoscaleBody = z.strictObject({ autoscale: autoscale.optional() });
export const monitoringBody = z.strictObject({ workspaceId: z.guid(), primaryKey: z.string().min(1) });

export const gatewayBody = z.strictObject({
  'restAuthCredential.isEnabled': z.literal(true).transform(String),
  'restAuthCredential.username': z.string().min(1),
  'restAuthCredential.password': z.string(),
});

export type ClusterBody = z.infer<typeof clusterBody>;
export type ApplicationBody = z.infer<typeof applicationBody>;
export type Role = z.infer<typeof role>;
export type Autoscale = z.infer<typeof autoscale>;

/** Azure reads a null as a field that was left out. */
export function parseJson(body: string): unknown {
  try {
    return JSON.parse(body, (_key, value) => value ?? undefined);
  } catch {
    throw frontDoorError(400, 'InvalidRequestContent', 'The request content is not valid JSON.');
  }
}

export function parseBody<Body>(schema: z.ZodType<Body>, body: string): Body {
  const { data, error } = schema.safeParse(parseJson(body));
  if (!error) return data;
  const problems = error.issues.map(({ path, message }) => `'${path.join('.')}': ${message}`);
  throw badRequest(`User input validation failed. Errors: ${problems.join('; ')}`);
}

import * as z from 'zod';

const block = z.record(z.string(), z.unknown());
const instanceKey = z.union([z.string(), z.number()]).optional();
const identity = { mode: z.string(), type: z.string(), name: z.string() };

const pathStep = z.object({ value: z.union([z.string(), z.object({ value: z.unknown() })]) });

/** A state file, as Terraform has written it since 0.12. */
export const stateFile = z.object({
  resources: z
    .array(
      z.object({
        ...identity,
        module: z.string().optional(),
        instances: z.array(
          z.object({
            index_key: instanceKey,
            status: z.string().optional(),
            deposed: z.string().optional(),
            attributes: block.optional(),
            sensitive_attributes: z.array(z.array(pathStep)).nullish(),
          }),
        ),
      }),
    )
    .default([]),
});

const shownModule = z.object({
  address: z.string().optional(),
  resources: z
    .array(
      z.object({
        ...identity,
        index: instanceKey,
        tainted: z.boolean().optional(),
        deposed_key: z.string().optional(),
        values: block.nullish(),
        sensitive_values: z.unknown().optional(),
      }),
    )
    .default([]),
  get child_modules() {
    return z.array(shownModule).optional();
  },
});

/** `terraform show -json`. An empty state has no values. */
export const shownState = z.object({ values: z.object({ root_module: shownModule }).optional() });

/** `terraform show -json PLAN`. */
export const shownPlan = z.object({
  errored: z.boolean().optional(),
  configuration: block.default({}),
  resource_changes: z
    .array(
      z.object({
        ...identity,
        module_address: z.string().optional(),
        index: instanceKey,
        deposed: z.string().optional(),
        change: z.object({
          actions: z.array(z.string()),
          before: block.nullish(),
          after: block.nullish(),
          after_unknown: z.unknown().optional(),
          before_sensitive: z.unknown().optional(),
          after_sensitive: z.unknown().optional(),
        }),
      }),
    )
    .default([]),
});

export type StateFile = z.infer<typeof stateFile>;
export type ShownModule = z.infer<typeof shownModule>;
export type ShownPlan = z.infer<typeof shownPlan>;
export type PathStep = z.infer<typeof pathStep>;

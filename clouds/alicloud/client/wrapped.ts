import * as z from 'zod';

/** Reads `{ Node: [...] }` as the list inside. */
export function wrapped<Item>(member: string, item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .looseObject({})
    .optional()
    .transform((wrapper) => wrapper?.[member] ?? [])
    .pipe(z.array(item));
}

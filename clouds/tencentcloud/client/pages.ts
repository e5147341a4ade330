/** The most that TKE, Auto Scaling or CVM returns, or takes as a list of ids, in one call. */
export const PAGE_SIZE = 100;

export async function allPages<Item>(
  read: (page: { Offset: number; Limit: number }) => Promise<Item[]>,
  size = PAGE_SIZE,
): Promise<Item[]> {
  const items: Item[] = [];
  for (;;) {
    const page = await read({ Offset: items.length, Limit: size });
    items.push(...page);
    if (page.length < size) return items;
  }
}

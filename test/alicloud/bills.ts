/** What a spec costs an hour by its kind's prices, without the EMR fee. An unpriced article makes it NaN. */
export async function estimate({ billing }, client, spec) {
  const lines = billing
    .groupsOf(spec)
    .flatMap(({ nodes, perNode }) => perNode.map(({ article, count }) => ({ article, count: count * nodes })))
    .filter(({ article }) => article.type !== 'fee');
  const prices = await billing.pricesOf(
    client,
    lines.map(({ article }) => article),
  );
  return lines.reduce((sum, { count }, index) => sum + count * prices[index].hourly, 0);
}

/** The simulator's own figure. It is reached without a look at the inventory, which would move the clusters on. */
export function charged(simulation, cloud, now) {
  const world = {
    now: () => now,
    setting: (name) => simulation.setting(name),
    hex() {
      throw new Error('The bill drew from the seeded generator.');
    },
  };
  return cloud.open(simulation.snapshot.clouds[cloud.cloud], world).hourlyCost();
}

export const byName = (groups) => Object.fromEntries(groups.map(({ name, ...group }) => [name, group]));

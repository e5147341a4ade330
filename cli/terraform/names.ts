const LONGEST = 63;

/** The nearest valid resource name. It is empty for text with no Latin letter or digit. */
export function slug(text: string, longest = LONGEST): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-/, '')
    .slice(0, longest)
    .replace(/-$/, '');
}

/** Adds the name to `taken`, with a number after it if need be. */
export function claimName(taken: Set<string>, wanted: string, longest = LONGEST): string {
  let name = slug(wanted, longest);
  for (let number = 2; taken.has(name); number++) {
    name = `${slug(wanted, longest - `-${number}`.length)}-${number}`;
  }
  taken.add(name);
  return name;
}

/** A name in a cloud, unless writing it in ASCII would lose letters. */
export function slugIfFaithful(name: unknown): string | undefined {
  if (typeof name !== 'string' || /(?!\p{Script=Latin})\p{L}/u.test(name)) return undefined;
  return slug(name) || undefined;
}

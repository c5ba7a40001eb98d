/** How many random cases a test tries: all in `npm test`, and a tenth in `npm run test:fast`. */
export const cases = (all: number) => (process.env.REEVE_FAST_TESTS ? Math.ceil(all / 10) : all);

/** As many of a list as `cases` allows, spread over it. Tests with different names get different ones. */
export function casesOf<Case>(all: readonly Case[], name: string): Case[] {
  const count = cases(all.length);
  const offset = Buffer.from(name).reduce((sum, byte) => sum + byte, 0);
  return all.filter((_, index) => ((index + offset) * count) % all.length < count);
}

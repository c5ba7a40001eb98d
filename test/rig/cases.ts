/** How many random cases a test tries: all in `npm test`, and a tenth in `npm run test:fast`. */
export const cases = (all: number) => (process.env.REEVE_FAST_TESTS ? Math.ceil(all / 10) : all);

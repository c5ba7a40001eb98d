import picomatch from 'picomatch';

const MOST_KEPT = 20_000;
const matchers = new Map<string, picomatch.Matcher>();

/** Brackets of the round kind are part of a name, as in `app/(auth)/*`, and never a group. */
export function globMatcher(glob: string): picomatch.Matcher {
  const known = matchers.get(glob);
  if (known) return known;
  if (matchers.size > MOST_KEPT) matchers.clear();
  const literal = glob.replace(/\\.|[()|]/g, (found) => (found.length > 1 ? found : `\\${found}`));
  const matcher = picomatch(literal, { dot: true, nonegate: true, noextglob: true });
  matchers.set(glob, matcher);
  return matcher;
}

export function isAtOrUnderGlob(path: string, glob: string): boolean {
  return globMatcher(glob)(path) || globMatcher(`${glob}/**`)(path);
}

/** The folders before the first wildcard, and the rest. */
export function literalBase(glob: string): [base: string, rest: string] {
  const parts = glob.split('/');
  const first = parts.findIndex((part) => /[*?[{\\]/.test(part));
  return first < 0 ? [glob, ''] : [parts.slice(0, first).join('/'), parts.slice(first).join('/')];
}

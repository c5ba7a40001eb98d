/** Neither case nor a trailing dot changes which host a name means. */
export function normalHost(name: string): string {
  // Not `toLowerCase` on all of it, which turns the Kelvin sign into a `k`.
  return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/\.$/, '');
}

/** `*.example.com` covers the hosts below it, at any depth, and not `example.com` itself. */
export function coversHost(pattern: string, host: string): boolean {
  const [wanted, name] = [normalHost(pattern), normalHost(host)];
  if (!wanted.startsWith('*.')) return name === wanted;
  // Nothing but a name: `evil.test/.example.com` ends the same way.
  return /^[\w-]+(\.[\w-]+)+$/.test(name) && name.endsWith(wanted.slice(1));
}

/** Errs towards a match: the host itself and all below it, on any port, however its letters are written. */
export function touchesHost(pattern: string, host: string): boolean {
  const [wanted, name] = [looseHost(pattern.replace(/^\*\./, '')), looseHost(host)];
  return wanted === '*' || name === wanted || name.endsWith(`.${wanted}`);
}

function looseHost(name: string): string {
  const url = `http://${name.trim()}`;
  return (URL.canParse(url) ? new URL(url).hostname : name.toLowerCase()).replace(/\.+$/, '');
}

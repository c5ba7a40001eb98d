/** In a client, the ids and names of another machine start with its name and a colon. */

export const HOST_NAME = /^(?!(?:proxy|local)$)[A-Za-z][\w.-]{0,29}$/;

/** Null for this machine. Not for names, which may hold a colon of their own. */
export function hostOf(id: string): string | null {
  const host = id.slice(0, Math.max(0, id.indexOf(':')));
  return HOST_NAME.test(host) ? host : null;
}

export function qualified(host: string | null, text: string): string {
  return host === null ? text : `${host}:${text}`;
}

export function unqualified(host: string | null, text: string): string {
  return host !== null && text.startsWith(`${host}:`) ? text.slice(host.length + 1) : text;
}

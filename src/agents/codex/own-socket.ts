/** The socket of an app-server that the person has started. */
import { lstatSync, realpathSync, statSync } from 'node:fs';
import { describeError, Problem } from '../../model/problem.ts';

export const HOW_TO_LISTEN = 'Start a server with `codex app-server --listen unix://PATH`.';

/** Codex puts a link where it is told to listen. Another user's link could be turned elsewhere, so both count. */
export function ownSocket(path: string): string {
  const refuse = (cause: string) => new Problem('failed', `${path} ${cause}`);
  const target = statSync(path, { throwIfNoEntry: false });
  if (!target) throw refuse(`does not exist. ${HOW_TO_LISTEN}`);
  if (!target.isSocket()) throw refuse(`is not a socket. ${HOW_TO_LISTEN}`);
  if ([target, lstatSync(path)].some(({ uid }) => uid !== process.getuid?.()))
    throw refuse('belongs to another user. Name a server of your own.');
  return realpathSync(path);
}

export function noAnswerOn(path: string, error: unknown): Problem {
  return new Problem(
    'failed',
    `No app-server answers on ${path} (${describeError(error)}). ${HOW_TO_LISTEN}`,
  );
}

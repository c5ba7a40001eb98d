import { asks, runs, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';

export const HOUR = 3_600_000;

/** A session in a running turn, with shorthands for granting and asking. */
export async function startGranting(capabilities = {}) {
  const puppet = await startPuppet(capabilities);
  await puppet.emit(STARTED);
  let keys = 0;

  /** Raises a request, and tells what came of it: `approve`, `deny`, `answer` or `asked`. */
  async function raise(content) {
    const key = `k${++keys}`;
    await puppet.emit(asks(content, key));
    return (
      puppet.received.find(([method, answered]) => method === 'answer' && answered === key)?.[2].type ??
      'asked'
    );
  }

  return {
    ...puppet,
    raise,
    grant: (cover, more = {}) =>
      puppet.handle('grant/add', {
        cover,
        session: puppet.session,
        forMs: HOUR,
        uses: more.deny ? undefined : 100,
        ...more,
      }),
    run: (command, more = {}) => raise({ ...runs(command).request.content, cwd: puppet.cwd, ...more }),
    edit: (...files) =>
      raise({
        kind: 'edit',
        files: files.map(([path, movedTo = null]) => ({
          path,
          movedTo,
          change: 'update',
          diff: '',
          added: 0,
          removed: 0,
        })),
      }),
    usesLeft: () => puppet.overview().grants.map(({ usesLeft }) => usesLeft),
    why: () => puppet.record().requests.at(-1)?.whyAsked?.text,
  };
}

export const exact = (command: string) => ({ type: 'command', command });
export const prefix = (command: string) => ({ type: 'prefix', command });

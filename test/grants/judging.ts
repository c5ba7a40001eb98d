import { NEVER } from '../../src/model/grant.ts';
import { judge } from '../../src/supervisor/grants/policy/judge.ts';
import { originOf } from '../../src/supervisor/runtime/origin.ts';

export const NOW = Date.UTC(2027, 0);

/** A standing grant for a repository. */
export function standing(cover, repo: string, more = {}) {
  const limits = { always: true, expiresAt: NEVER, uses: null, usesLeft: null, pins: [], ended: null };
  return {
    id: JSON.stringify(cover),
    deny: false,
    cover,
    session: null,
    dir: repo,
    repo,
    ...limits,
    ...more,
  };
}

/** The judge alone, for a session in a real directory. */
export function judging(dir: string, grants, environment = {}) {
  const places = { ownDirectories: [], catalog: { homes: () => [] }, environment };
  const origin = originOf({ id: 's', cwd: dir, environment: {} }, places);
  const snapshot = { grants, paused: false, now: NOW, changedPin: () => undefined };
  const verdictOn = (content) => judge({ reason: null, extras: [], ...content }, origin, snapshot);
  const run = (command: string, cwd = dir) => verdictOn({ kind: 'command', command, cwd });
  return {
    verdictOn,
    run,
    passes: (command: string, cwd = dir) => run(command, cwd).decision?.type === 'approve',
    why: (command: string, cwd = dir) => run(command, cwd).why?.text,
  };
}

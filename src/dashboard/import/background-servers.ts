/** The offer to watch the server behind the sessions in the person's own terminals. */

import type { BackgroundServer } from '../../model/elsewhere.ts';
import { hostOf, unqualified } from '../../model/host.ts';
import { describeError } from '../../model/problem.ts';
import { cleanLine } from '../../terminal/clean.ts';
import type { Action, ActionResult } from '../core/action.ts';
import { type Effect, notify } from '../core/change.ts';
import { keyOf, withAdvice } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import { isConnected } from '../machines/machines.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    servers: 'watch' | 'ignore';
  }
}

function serversWith(scene: Scene, wanted: BackgroundServer['choice']): BackgroundServer[] {
  const servers = scene.source.overview?.servers ?? [];
  return servers.filter(({ agent, choice }) => choice === wanted && isConnected(scene, hostOf(agent)));
}

function namesOf(servers: BackgroundServer[]): string {
  return cleanLine(servers.map(({ agent }) => agent).join(', '));
}

/** Until the person has chosen either way. */
export function serverOffer(scene: Scene): { key: string; text: string } | null {
  const offered = serversWith(scene, 'offered');
  if (offered.length === 0 || scene.purpose.type !== 'manage') return null;
  const key = keyOf(scene, 'servers.watch') || keyOf(scene, 'palette.open');
  return { key, text: `watch your own ${namesOf(offered)}` };
}

function choose(servers: BackgroundServer[], watch: boolean): ActionResult {
  if (servers.length === 0) return 'No agent has a background server running. `codex` starts its own.';
  const fact = `Your own ${namesOf(servers)} sessions ${watch ? 'now appear here' : 'are not watched'}`;
  const effect: Effect = ({ source }) =>
    Promise.all(
      servers.map(({ agent }) =>
        source.call('server/watch', { agent: unqualified(hostOf(agent), agent), watch }, hostOf(agent)),
      ),
    ).then(
      () => (scene) =>
        notify('done', withAdvice(scene, fact, 'servers.watch', watch ? 'ends that' : 'watches them')),
      (error: unknown) => () => notify('failed', describeError(error)),
    );
  return { effect };
}

export const SERVER_KEYS: Action[] = [
  {
    id: 'servers.watch',
    keys: ['T'],
    spareKeys: [],
    title: 'Watch the Codex sessions in your own terminals, or end that',
    caution: 'alone',
    palette: true,
    run(scene) {
      const [offered, watched] = [serversWith(scene, 'offered'), serversWith(scene, 'watched')];
      if (offered.length > 0) return choose(offered, true);
      return watched.length > 0 ? choose(watched, false) : choose(serversWith(scene, 'ignored'), true);
    },
  },
  {
    id: 'servers.ignore',
    keys: [],
    title: 'Hide the offer to watch your own terminals',
    palette: true,
    applies: (scene) => serverOffer(scene) !== null,
    run: (scene) => choose(serversWith(scene, 'offered'), false),
  },
];

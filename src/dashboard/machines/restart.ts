/** A supervisor of another build, and the work that a stopped one has paused. The key that starts one serves both. */
import { describeFew } from '../../model/format.ts';
import { hostOf } from '../../model/host.ts';
import { describeError } from '../../model/problem.ts';
import {
  adviseResumingAll,
  describePausedSessions,
  describeWorkAtStake,
  pausedUntilResumed,
  workAtStake,
} from '../../model/restart.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import type { Action } from '../core/action.ts';
import { type Change, call, notify, perform } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import { perScene, recordsOf, type Scene } from '../core/scene.ts';
import type { ActionId } from '../core/view.ts';
import { theme } from '../widgets/theme.ts';
import { isConnected, machinesOf } from './machines.ts';

declare module '../core/view.ts' {
  interface View {
    /** The restart that this dashboard has asked for, until it is over. */
    restart: symbol | null;
  }
  interface ActionIds {
    restart: 'begin' | 'now' | 'call-off' | 'resume-all';
  }
}

const localRecords = (scene: Scene) => recordsOf(scene).filter(({ session }) => hostOf(session.id) === null);

const pausedHere = perScene((scene) => pausedUntilResumed(localRecords(scene)));

const pausedOnHosts = perScene((scene) =>
  pausedUntilResumed(recordsOf(scene)).filter(({ session }) => {
    const host = hostOf(session.id);
    return host !== null && isConnected(scene, host);
  }),
);

function ageOf({ source: { reach } }: Scene) {
  return reach.status === 'connected' ? reach.age : undefined;
}

function restart(now: boolean): Change {
  const asked = Symbol('restart');
  return {
    restart: asked,
    async effect({ outside }) {
      const told = await outside.restartSupervisor(now).then(
        (caveat = '') => notify('done', `The supervisor is restarted. ${caveat}`),
        (error) => notify('failed', describeError(error)),
      );
      return ({ view }) => (view.restart === asked ? { restart: null, ...told } : {});
    },
  };
}

const isWaiting = (scene: Scene) => scene.view.restart !== null && localRecords(scene).some(workAtStake);
const canResume = (scene: Scene) =>
  isConnected(scene, null) && !scene.view.restart && pausedHere(scene).length > 0;

const sameKey = { keys: ['U'], sameKeysAs: 'supervisor.start', caution: 'last', palette: true } as const;

export const RESTART: Action[] = [
  {
    ...sameKey,
    id: 'restart.begin',
    title: 'Replace a supervisor that is older than this dashboard; the sessions go on',
    applies: (scene) => ageOf(scene) === 'older' && !scene.view.restart,
    run: () => restart(false),
  },
  {
    ...sameKey,
    id: 'restart.call-off',
    title: 'Call off a restart that waits',
    applies: isWaiting,
    run: () => ({
      restart: null,
      ...notify('done', 'The restart is called off.'),
      effect: perform(({ outside }) => outside.callOffRestart()),
    }),
  },
  {
    id: 'restart.now',
    keys: [],
    title: 'Restart now, and cut short the work that it waits for',
    palette: true,
    applies: isWaiting,
    run: () => restart(true),
  },
  {
    ...sameKey,
    id: 'restart.resume-all',
    title: 'Take up the work that was paused when the supervisor stopped',
    applies: canResume,
    run: () => ({
      effect: call(
        'session/resume-all',
        {},
        {
          on: null,
          done(_, resumed) {
            const troubles = resumed.flatMap(({ name, trouble }) => (trouble ? `${name}: ${trouble}` : []));
            if (troubles.length > 0) return notify('failed', troubles.join(' '));
            return notify('done', `Resumed ${describeFew(resumed.map(({ name }) => name)) || 'nothing'}.`);
          },
        },
      ),
    }),
  },
];

/** The fact, and the action that it calls for with what that does. */
function newsOf(scene: Scene): [string, ActionId?, string?] | null {
  if (isWaiting(scene)) {
    const names = describeFew(localRecords(scene).filter(workAtStake).map(describeWorkAtStake));
    return [`The restart waits for ${names}.`, 'restart.call-off', 'calls it off.'];
  }
  if (scene.view.restart) return ['Restarting the supervisor…'];
  if (ageOf(scene) === 'older')
    return [
      'The supervisor is older than this dashboard.',
      'restart.begin',
      'replaces it, and the sessions go on.',
    ];
  if (ageOf(scene) === 'newer')
    return ['The supervisor is newer than this dashboard. Open Reeve again to see all.'];
  if (canResume(scene))
    return [describePausedSessions(pausedHere(scene)), 'restart.resume-all', 'resumes that work.'];
  const host = machinesOf(scene).find(
    ({ reach }) => reach.status === 'connected' && reach.age === 'older',
  )?.name;
  if (host)
    return [
      `The supervisor on ${host} is older than its Reeve. Run \`reeve daemon restart --host ${host}\`.`,
    ];
  const [advice] = adviseResumingAll(pausedOnHosts(scene));
  return advice ? [advice] : null;
}

export function restartLines(scene: Scene, width: number): Line[] {
  const news = newsOf(scene);
  if (!news) return [];
  const [fact, action, step] = news;
  const key = action && scene.view.focus.type === 'pane' ? keyOf(scene, action) : '';
  const advice = key ? [span(` ${key}`, theme.person), span(` ${step}`)] : [];
  return wrap([span(cleanLine(fact), theme.attention), ...advice], width);
}

import { grantState } from '../../model/grant.ts';
import { hostOf } from '../../model/host.ts';
import { call, notify } from '../change.ts';
import { grantsPage, listedGrants, pickedGrant } from '../grants/grants-page.ts';
import { whyAway } from '../machines/machines.ts';
import { scrolledBy } from '../pages/page.ts';
import type { Scene } from '../scene.ts';
import { clamp } from '../steps.ts';
import { PANE } from '../view.ts';
import { type Action, type Outcome, type Run, tryLater, whenAnyConnected, withFocus } from './action.ts';
import { motions } from './motions.ts';

/** Pausing takes nothing away for good, so it acts at once. Ending the pause approves what waits, so it asks. */
const togglePause: Run = whenAnyConnected(({ source, view }) => {
  if (source.overview?.paused) return { focus: { type: 'confirm', deed: 'unpause', from: view.focus } };
  const done = () => notify('done', 'Grants and goals are paused. Deny grants hold.');
  return { effect: call('grant/pause', { paused: true }, { done }) };
});

export const GRANT_KEYS: Action[] = [
  {
    id: 'grants.open',
    keys: ['p'],
    title: 'Grants: what is allowed in advance',
    caution: 'last',
    palette: true,
    run(scene) {
      const own = listedGrants(scene).find(({ session }) => session === scene.view.selected);
      return { focus: { type: 'grants', grant: own?.id ?? null, scroll: null } };
    },
  },
  {
    id: 'grants.pause',
    keys: ['!'],
    title: 'Pause all allow grants and all goals, or end the pause',
    caution: 'alone',
    palette: true,
    run: togglePause,
  },
];

function move(scene: Scene, distance: number): Outcome {
  const { focus } = scene.view;
  if (focus.type !== 'grants') return {};
  if (focus.scroll !== null)
    return { focus: { ...focus, scroll: scrolledBy(grantsPage(scene, focus), distance) } };
  const grants = listedGrants(scene);
  const picked = pickedGrant(scene, focus);
  const next = picked && grants[clamp(grants.indexOf(picked) + distance, 0, grants.length - 1)];
  return next ? { focus: { ...focus, grant: next.id } } : {};
}

export const GRANTS: Action[] = [
  ...motions('grants', {
    unit: 'grant',
    page: (scene) => (scene.view.focus.type === 'grants' ? grantsPage(scene, scene.view.focus).height : 1),
    move,
  }),
  {
    id: 'grants.expand',
    keys: ['enter'],
    title: 'Show the whole grant, or the list again',
    hint: ({ view: { focus } }) => (focus.type === 'grants' && focus.scroll === null ? 'open' : null),
    run: withFocus('grants', (scene, focus) => {
      const grant = pickedGrant(scene, focus)?.id;
      return grant
        ? { focus: { ...focus, grant, scroll: focus.scroll === null ? 0 : null } }
        : 'There are no grants.';
    }),
  },
  {
    id: 'grants.close',
    keys: ['escape', 'q'],
    title: 'Go back',
    hint: 'back',
    run: withFocus('grants', (_, focus) => ({
      focus: focus.scroll === null ? PANE : { ...focus, scroll: null },
    })),
  },
];

export const GRANT_CONTROLS: Action[] = [
  {
    id: 'grants.revoke',
    keys: ['X'],
    title: 'Revoke the grant',
    hint: 'revoke',
    run: whenAnyConnected(
      withFocus('grants', (scene, focus) => {
        const grant = pickedGrant(scene, focus);
        if (!grant || grantState(grant, scene.now) !== 'active')
          return 'Only an active grant can be revoked.';
        const away = whyAway(scene, hostOf(grant.id));
        if (away) return tryLater(away);
        return { focus: { type: 'confirm', deed: 'revoke', grant, from: { ...focus, grant: grant.id } } };
      }),
    ),
  },
  {
    id: 'grants.pause-here',
    keys: ['!'],
    sameKeysAs: 'grants.pause',
    title: 'Pause all allow grants and all goals, or end the pause',
    hint: ({ source }) => (source.overview?.paused ? 'unpause' : 'pause'),
    caution: 'alone',
    run: togglePause,
  },
];

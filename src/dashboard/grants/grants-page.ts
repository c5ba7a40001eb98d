import { type Grant, grantState } from '../../model/grant.ts';
import { hostOf } from '../../model/host.ts';
import { revealLine } from '../../terminal/clean.ts';
import { span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { confirm } from '../confirm/confirm-page.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  type Handler,
  WATCHING_ALL,
  withFocus,
} from '../core/action.ts';
import { type Change, call, notify } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { type Focus, PANE } from '../core/view.ts';
import { isAnyConnected, tryLater, whenAnyConnected, whyAway } from '../machines/machines.ts';
import { scrolledBy } from '../widgets/body.ts';
import { type Motion, motions } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';
import { grantsBody, listedGrants, pickedGrant } from './grants-body.ts';
import { describeGrant } from './wording.ts';

declare module '../core/view.ts' {
  interface PageStates {
    /** `scroll` is null in the list, and a line of the grant that is open. */
    grants: { grant: string | null; scroll: number | null };
  }
  interface ActionIds {
    grants: Motion | 'open' | 'pause' | 'expand' | 'close' | 'revoke' | 'pause-here';
  }
}

function askToUnpause(from: Focus): Change {
  const consequence =
    'Grants allow again, and at once approve the waiting requests that they cover. Goals go on.';
  const done = () => notify('done', 'Grants allow again, and goals go on.');
  return confirm({
    answer: 'unpause',
    from,
    question: () => 'End the pause?',
    lines: (_, width) => wrap([span(consequence)], width),
    act: () => ({ effect: call('grant/pause', { paused: false }, { done }) }),
  });
}

function askToRevoke(grant: Grant, from: Focus): Change {
  return confirm({
    answer: 'revoke',
    subject: grant.id,
    from,
    question: () => 'Revoke this grant?',
    lines: (_, width) => [
      [span(revealLine(describeGrant(grant)), theme.strong)],
      ...wrap([span('It ends for good.')], width),
    ],
    act: () => ({ effect: call('grant/revoke', { grant: grant.id }) }),
  });
}

/** Pausing takes nothing away for good, so it acts at once. Departure the pause approves what waits, so it asks. */
const togglePause: Handler = whenAnyConnected(({ source, view }) => {
  if (source.overview?.paused) return askToUnpause(view.focus);
  const done = () => notify('done', 'Grants and goals are paused. Deny grants hold.');
  return { effect: call('grant/pause', { paused: true }, { done }) };
});

export const GRANT_KEYS: Action[] = [
  {
    id: 'grants.open',
    keys: ['p'],
    title: 'Grants: what is allowed in advance',
    serves: WATCHING_ALL,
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

function move(scene: Scene, distance: number): ActionResult {
  const { focus } = scene.view;
  if (focus.type !== 'grants') return {};
  if (focus.scroll !== null) return { focus: { ...focus, scroll: scrolledBy(scene, distance) } };
  const grants = listedGrants(scene);
  const picked = pickedGrant(scene, focus);
  const next = picked && grants[clamp(grants.indexOf(picked) + distance, 0, grants.length - 1)];
  return next ? { focus: { ...focus, grant: next.id } } : {};
}

export const GRANTS: ActionGroup = {
  title: 'Grants',
  serves: WATCHING_ALL,
  actions: [
    ...motions('grants', { unit: 'grant', move }),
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
  ],
};

export const GRANT_CONTROLS: ActionGroup = {
  title: 'Grants, unless only watching',
  actions: [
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
          return askToRevoke(grant, { ...focus, grant: grant.id });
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
  ],
};

export const grantsPage: Page<'grants'> = {
  keymaps: [{ groups: [GRANT_CONTROLS, GRANTS] }],
  openers: GRANT_KEYS,
  errands: {
    /** Listing has the supervisor look at the pinned files. What has lapsed then arrives as a change. */
    checkPins: (scene) => (isAnyConnected(scene) ? soon(null, call('grant/list', {})) : null),
  },
  body: grantsBody,
  wheel: { moves: 'grants', byEntry: true },
};

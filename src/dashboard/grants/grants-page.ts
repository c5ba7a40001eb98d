/** The keys of the page that lists the grants. */

import { describeGoalsAfterPause } from '../../model/goal-wording.ts';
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
import { type MotionVerb, motions } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';
import { grantsBody } from './grants-body.ts';
import {
  entriesOf,
  firstSuggestion,
  isAtSuggestion,
  isSuggestion,
  listedGrants,
  pickedEntry,
} from './grants-list.ts';
import { askToAdd, readSuggestions, type Suggestion } from './suggestions.ts';
import { describeGrant } from './wording.ts';

declare module '../core/view.ts' {
  interface PageStates {
    /** `grant` is the id of a grant or a suggestion. `scroll` is null in the list, and a line of the one that is open. */
    grants: { grant: string | null; scroll: number | null; suggestions?: Suggestion[] };
  }
  interface ActionIds {
    grants: MotionVerb | 'open' | 'pause' | 'expand' | 'close' | 'revoke' | 'add' | 'pause-here';
  }
}

function askToUnpause(from: Focus): Change {
  const consequence =
    'Grants allow again, and at once approve the waiting requests that they cover. The goals that it paused go on.';
  const done = ({ source }: Scene) =>
    notify('done', `Grants allow again.${describeGoalsAfterPause(source.overview)}`);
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

/** Pausing takes nothing away for good, so it acts at once. Ending the pause approves what waits, so it asks. */
const togglePause: Handler = whenAnyConnected(({ source, view }) => {
  if (source.overview?.paused) return askToUnpause(view.focus);
  const done = () => notify('done', 'Grants and goals are paused. Deny grants hold.');
  return { effect: call('grant/pause', { paused: true }, { done }) };
});

const GRANT_KEYS: Action[] = [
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
  const grants = entriesOf(scene, focus);
  const picked = pickedEntry(scene, focus);
  const next = picked && grants[clamp(grants.indexOf(picked) + distance, 0, grants.length - 1)];
  return next ? { focus: { ...focus, grant: next.id } } : {};
}

const GRANTS: ActionGroup = {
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
        const grant = pickedEntry(scene, focus)?.id;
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

const GRANT_CONTROLS: ActionGroup = {
  title: 'Grants, unless only watching',
  actions: [
    {
      id: 'grants.revoke',
      keys: ['X'],
      title: 'Revoke the grant',
      hint: (scene) => (isAtSuggestion(scene) ? null : 'revoke'),
      run: whenAnyConnected(
        withFocus('grants', (scene, focus) => {
          const grant = pickedEntry(scene, focus);
          if (!grant || isSuggestion(grant) || grantState(grant, scene.now) !== 'active')
            return 'Only an active grant can be revoked.';
          const away = whyAway(scene, hostOf(grant.id));
          if (away) return tryLater(away);
          return askToRevoke(grant, { ...focus, grant: grant.id });
        }),
      ),
    },
    {
      id: 'grants.add',
      keys: ['A'],
      title: 'Go to the suggested grants, or make the one that is picked',
      hint: (scene) => (isAtSuggestion(scene) ? 'add' : firstSuggestion(scene) ? 'suggested' : null),
      run: withFocus('grants', (scene, focus) => {
        const entry = pickedEntry(scene, focus);
        if (!isSuggestion(entry)) {
          const first = firstSuggestion(scene);
          return first ? { focus: { ...focus, grant: first.id, scroll: null } } : 'No grant is suggested.';
        }
        const away = whyAway(scene, entry.machine);
        return away ? tryLater(away) : askToAdd(entry, { ...focus, grant: entry.id });
      }),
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
    readSuggestions,
  },
  body: grantsBody,
  wheel: { moves: 'grants', byEntry: true },
};

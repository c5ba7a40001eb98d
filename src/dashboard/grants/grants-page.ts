/** All grants, those in force first. A deny grant or a directory's may bear on any session, so none is left out. */

import { formatSpan, shortPath } from '../../model/format.ts';
import { describeGoalsAfterPause } from '../../model/goal-wording.ts';
import { type Grant, type GrantState, grantState } from '../../model/grant.ts';
import { hostOf } from '../../model/host.ts';
import { MINUTE } from '../../model/time-units.ts';
import { revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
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
import { inside } from '../core/layout.ts';
import { keyOf, withAdvice } from '../core/lookup.ts';
import type { Page } from '../core/page.ts';
import { layoutOf, perScene, recordOf, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { type Focus, type FocusOn, PANE } from '../core/view.ts';
import { describePause } from '../machines/machine-lines.ts';
import {
  isAnyConnected,
  onMachine,
  pathThere,
  staleness,
  stateOf,
  tryLater,
  whenAnyConnected,
  whyAway,
} from '../machines/machines.ts';
import { listBody, scrolledBy, type TextBody, textBody } from '../widgets/body.ts';
import { labelled } from '../widgets/indent.ts';
import { type MotionVerb, motions } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';
import {
  askToAdd,
  readSuggestions,
  type Suggestion,
  suggestionFacts,
  suggestionRows,
} from './suggestions.ts';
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

const EMPTY =
  'No grants yet. A grant answers requests for you. Make one from a request, or with `reeve grant add`.';
const ENDED_STATES: Record<Exclude<GrantState, 'active'>, string> = {
  expired: 'expired',
  'used-up': 'used up',
  revoked: 'revoked',
  lapsed: 'lapsed',
};

const listedGrants = perScene(({ source, now }): Grant[] => {
  const hasEnded = (grant: Grant) => Number(grantState(grant, now) !== 'active');
  return (source.overview?.grants ?? []).toSorted(
    (a, b) => hasEnded(a) - hasEnded(b) || b.createdAt - a.createdAt,
  );
});

type Entry = Grant | Suggestion;

/** Suggestions come after the grants in force, and before those that have ended. */
function entriesOf(scene: Scene, { suggestions = [] }: FocusOn<'grants'>): Entry[] {
  const grants: Entry[] = listedGrants(scene);
  const active = listedGrants(scene).filter((grant) => grantState(grant, scene.now) === 'active');
  return grants.toSpliced(active.length, 0, ...suggestions);
}

function pickedEntry(scene: Scene, focus: FocusOn<'grants'>): Entry | undefined {
  const entries = entriesOf(scene, focus);
  return entries.find(({ id }) => id === focus.grant) ?? entries[0];
}

function isSuggestion(entry: Entry | undefined): entry is Suggestion {
  return entry !== undefined && 'saved' in entry;
}

function isAtSuggestion(scene: Scene): boolean {
  const { focus } = scene.view;
  return focus.type === 'grants' && isSuggestion(pickedEntry(scene, focus));
}

function firstSuggestion({ view: { focus } }: Scene): Suggestion | undefined {
  return focus.type === 'grants' ? focus.suggestions?.[0] : undefined;
}

function grantsBody(scene: Scene, focus: FocusOn<'grants'>): TextBody {
  const { body } = layoutOf(scene);
  const width = inside(scene.size.columns);
  const entries = entriesOf(scene, focus);
  const picked = pickedEntry(scene, focus);
  const index = picked ? entries.indexOf(picked) : 0;
  const paused = describePause(scene, 'paused');
  const step = scene.source.overview?.paused ? 'ends that' : 'pauses all';
  const pause = paused ? withAdvice(scene, paused, 'grants.pause', step) : '';
  const head = [
    [
      span('Grants', theme.strong),
      span(picked ? `  ${index + 1} of ${entries.length}` : '', theme.quiet),
      span(focus.suggestions?.length ? `  ${focus.suggestions.length} suggested` : '', theme.attention),
      span(`  ${pause}`, theme.attention),
    ],
  ];
  if (!picked) return textBody(head, wrap([span(EMPTY, theme.quiet)], width), 0, body);
  if (focus.scroll !== null) return textBody(head, wholeEntry(scene, picked, width), focus.scroll, body);
  const key = scene.purpose.type === 'watch' ? '' : keyOf(scene, 'grants.add');
  const rowsOf = (entry: Entry) =>
    isSuggestion(entry) ? suggestionRows(scene, entry, key) : grantRows(scene, entry);
  return listBody(head, { entries, index, rowsEach: 3 }, rowsOf, body);
}

function grantRows(scene: Scene, grant: Grant): Line[] {
  const isActive = grantState(grant, scene.now) === 'active';
  const pins = pinsOf(grant);
  return [
    [span(revealLine(describeGrant(grant)), isActive ? theme.strong : theme.quiet)],
    [span(`  ${revealLine(describeGrantState(scene, grant))}`, isActive ? undefined : theme.quiet)],
    [span(`  ${revealLine(scopeOf(scene, grant) + (pins && ` · pins ${pins}`))}`, theme.quiet)],
  ];
}

function wholeEntry(scene: Scene, entry: Entry, width: number): Line[] {
  const facts = isSuggestion(entry) ? suggestionFacts(scene, entry) : grantFacts(scene, entry);
  return Object.entries(facts).flatMap(([label, text]) => labelled(label.padEnd(5), text, width));
}

function grantFacts(scene: Scene, grant: Grant) {
  return {
    grant: describeGrant(grant),
    state: describeGrantState(scene, grant),
    scope: scopeOf(scene, grant),
    pins: pinsOf(grant),
    name: grant.name,
    file: grant.file,
    id: grant.id,
  };
}

export function describeGrantState(scene: Scene, grant: Grant): string {
  const { now } = scene;
  const { id, deny, always, uses, usesLeft, expiresAt, ended } = grant;
  const state = grantState(grant, now);
  if (state !== 'active') return ENDED_STATES[state] + (ended ? `: ${ended.why}` : '');
  return [
    staleness(scene, id) ?? (stateOf(scene, hostOf(id)).paused && !deny ? 'paused' : 'active'),
    ...(uses === null ? [] : [`${usesLeft} of ${uses} uses`]),
    always ? 'always' : `${formatSpan(Math.ceil((expiresAt - now) / MINUTE) * MINUTE)} left`,
    ...(grant.followed
      ? [grant.followed.changedAt === undefined ? 'follows its file' : 'its file changed']
      : []),
  ].join(' · ');
}

function scopeOf(scene: Scene, { id, session, dir, repo }: Grant): string {
  if (session === null)
    return `${repo === undefined ? 'directory' : 'repository'} ${pathThere(scene, id, dir)}${onMachine(scene, id)}`;
  const name = recordOf(scene, session)?.session.name;
  return name === undefined ? `a removed session${onMachine(scene, id)}` : `session ${name}`;
}

function pinsOf({ pins, dir }: Grant): string {
  return pins.map(({ path }) => shortPath(path, { cwd: dir })).join(', ');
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

import { formatSpan, shortPath } from '../../model/format.ts';
import { type Grant, type GrantState, grantState } from '../../model/grant.ts';
import { hostOf } from '../../model/host.ts';
import { MINUTE } from '../../model/time-units.ts';
import { revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { inside } from '../core/layout.ts';
import { keyOf, withAdvice } from '../core/lookup.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { describePause } from '../machines/machine-lines.ts';
import { onMachine, pathThere, staleness, stateOf } from '../machines/machines.ts';
import { listBody, type TextBody, textBody } from '../widgets/body.ts';
import { labelled } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { type Entry, entriesOf, isSuggestion, pickedEntry } from './grants-list.ts';
import { suggestionFacts, suggestionRows } from './suggestions.ts';
import { describeGrant } from './wording.ts';

const EMPTY =
  'No grants yet. A grant answers requests for you. Make one from a request, or with `reeve grant add`.';
const ENDED_STATES: Record<Exclude<GrantState, 'active'>, string> = {
  expired: 'expired',
  'used-up': 'used up',
  revoked: 'revoked',
  lapsed: 'lapsed',
};

export function grantsBody(scene: Scene, focus: FocusOn<'grants'>): TextBody {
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

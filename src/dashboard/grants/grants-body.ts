/** All grants, those in force first. A deny grant or a directory's may bear on any session, so none is left out. */

import { formatSpan, shortPath } from '../../model/format.ts';
import { type Grant, type GrantState, grantState } from '../../model/grant.ts';
import { hostOf } from '../../model/host.ts';
import { revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { inside } from '../core/layout.ts';
import { withAdvice } from '../core/lookup.ts';
import { layoutOf, perScene, recordOf, type Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { describePause } from '../machines/machine-lines.ts';
import { onMachine, pathThere, staleness, stateOf } from '../machines/machines.ts';
import { listBody, type TextBody, textBody } from '../widgets/body.ts';
import { labelled } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { describeGrant } from './wording.ts';

const MINUTE = 60_000;
const EMPTY = 'No grants. One is made from a request in the approval bar, or with `reeve grant add`.';
const ENDED_STATES: Record<Exclude<GrantState, 'active'>, string> = {
  expired: 'expired',
  'used-up': 'used up',
  revoked: 'revoked',
  lapsed: 'lapsed',
};

export const listedGrants = perScene(({ source, now }): Grant[] => {
  const hasEnded = (grant: Grant) => Number(grantState(grant, now) !== 'active');
  return (source.overview?.grants ?? []).toSorted(
    (a, b) => hasEnded(a) - hasEnded(b) || b.createdAt - a.createdAt,
  );
});

export function pickedGrant(scene: Scene, { grant }: FocusOn<'grants'>): Grant | undefined {
  const grants = listedGrants(scene);
  return grants.find(({ id }) => id === grant) ?? grants[0];
}

export function grantsBody(scene: Scene, focus: FocusOn<'grants'>): TextBody {
  const { body } = layoutOf(scene);
  const width = inside(scene.size.columns);
  const entries = listedGrants(scene);
  const picked = pickedGrant(scene, focus);
  const index = picked ? entries.indexOf(picked) : 0;
  const paused = describePause(scene, 'paused');
  const step = scene.source.overview?.paused ? 'ends that' : 'pauses all';
  const pause = paused ? withAdvice(scene, paused, 'grants.pause', step) : '';
  const head = [
    [
      span('Grants', theme.strong),
      span(picked ? `  ${index + 1} of ${entries.length}` : '', theme.quiet),
      span(`  ${pause}`, theme.attention),
    ],
  ];
  if (!picked) return textBody(head, wrap([span(EMPTY, theme.quiet)], width), 0, body);
  if (focus.scroll !== null) return textBody(head, wholeGrant(scene, picked, width), focus.scroll, body);
  return listBody(head, { entries, index, rowsEach: 3 }, (grant) => grantRows(scene, grant), body);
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

function wholeGrant(scene: Scene, grant: Grant, width: number): Line[] {
  const facts = {
    grant: describeGrant(grant),
    state: describeGrantState(scene, grant),
    scope: scopeOf(scene, grant),
    pins: pinsOf(grant),
    name: grant.name,
    file: grant.file,
    id: grant.id,
  };
  return Object.entries(facts).flatMap(([label, text]) => labelled(label.padEnd(5), text, width));
}

export function describeGrantState(scene: Scene, grant: Grant): string {
  const { now } = scene;
  const { id, deny, uses, usesLeft, expiresAt, ended } = grant;
  const state = grantState(grant, now);
  if (state !== 'active') return ENDED_STATES[state] + (ended ? `: ${ended.why}` : '');
  return [
    staleness(scene, id) ?? (stateOf(scene, hostOf(id)).paused && !deny ? 'paused' : 'active'),
    ...(uses === null ? [] : [`${usesLeft} of ${uses} uses`]),
    `${formatSpan(Math.ceil((expiresAt - now) / MINUTE) * MINUTE)} left`,
  ].join(' · ');
}

function scopeOf(scene: Scene, { id, session, dir }: Grant): string {
  if (session === null) return `directory ${pathThere(scene, id, dir)}${onMachine(scene, id)}`;
  const name = recordOf(scene, session)?.session.name;
  return name === undefined ? `a removed session${onMachine(scene, id)}` : `session ${name}`;
}

function pinsOf({ pins, dir }: Grant): string {
  return pins.map(({ path }) => shortPath(path, { cwd: dir })).join(', ');
}

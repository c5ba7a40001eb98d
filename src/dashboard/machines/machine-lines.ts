/** How the machines stand, in words: for the header, the line under it, and the help. */

import { clean, cleanLine } from '../../terminal/clean.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { keyOf } from '../core/lookup.ts';
import type { Machine, Scene } from '../core/scene.ts';
import type { ActionId } from '../core/view.ts';
import { theme } from '../widgets/theme.ts';
import { hasHosts, machineInFocus, machineName, machinesIn, machinesOf, reasonOf } from './machines.ts';

const MOST_NAMES = { full: 4, brief: 2 };

function named(machines: Machine[], brief: boolean): string {
  const names = machines.slice(0, MOST_NAMES[brief ? 'brief' : 'full']).map(machineName);
  const more = machines.length - names.length;
  return names.join(', ') + (more > 0 ? ` +${more}` : '');
}

export function reachSpans(scene: Scene, brief: boolean): Span[] {
  const hostsIn = (status: 'away' | 'connecting', style: Span['style']) => {
    const hosts = machinesIn(scene, status).filter((machine) => machine !== null);
    return hosts.length > 0 ? [span(`${named(hosts, brief)} ${status}`, style)] : [];
  };
  const briefly = hasHosts(scene) ? 'supervisor away' : 'away';
  const isAway = scene.source.reach.status === 'away';
  return [
    ...(isAway ? [span(brief ? briefly : 'supervisor away, reconnecting', theme.bad)] : []),
    ...hostsIn('away', theme.bad),
    ...hostsIn('connecting', theme.quiet),
  ];
}

/** Null where nothing is paused. `everywhere` is the wording for a pause that leaves no machine out. */
export function describePause(scene: Scene, everywhere: string): string | null {
  const those = (wanted: boolean) =>
    machinesOf(scene).flatMap(({ name, paused }) => (paused === wanted ? [name] : []));
  const [paused, others] = [those(true), those(false)];
  if (paused.length === 0) return null;
  if (others.length === 0) return everywhere;
  return others.length <= paused.length
    ? `paused except on ${named(others, true)}`
    : `paused only on ${named(paused, true)}`;
}

/** One reason, so that many hosts that are away leave room for the list. The help has them all. */
export function awayLines(scene: Scene, width: number): Line[] {
  const away = machinesOf(scene).filter(({ reach }) => reach.status === 'away');
  const needsPerson = away.filter(({ reach }) => reach.status === 'away' && reach.needsPerson);
  const told = away.find(({ name }) => name === machineInFocus(scene)) ?? needsPerson[0] ?? away[0];
  if (!told) return [];
  const advice = (id: ActionId, text: string) => {
    const key = scene.view.focus.type === 'pane' ? keyOf(scene, id) : '';
    return key ? [span(` ${key}`, theme.person), span(` ${text}`)] : [];
  };
  const step = told.name === null ? 'starts it from here.' : 'tries now.';
  return wrap(
    [
      span(clean(reasonOf(told)), theme.bad),
      ...(told.name !== null || needsPerson.includes(told) ? advice('supervisor.start', step) : []),
      ...(away.length > 1 ? advice('help.open', 'lists the others.') : []),
    ],
    width,
  );
}

/** Empty where there is only this machine. */
export function machineHelp(scene: Scene, width: number): Line[] {
  if (!hasHosts(scene)) return [];
  const rows = machinesOf(scene).map((state): Line => {
    const status = cleanLine(reasonOf(state)) || state.reach.status;
    return [
      span(`${machineName(state.name)}  `),
      span(status, state.reach.status === 'away' ? theme.bad : theme.quiet),
      span(state.paused ? ' · paused' : '', theme.attention),
    ];
  });
  const note = 'A name that starts with HOST: is a session there. A stale one takes no decision or message.';
  const paragraphs = [...rows, [span(note, theme.quiet)]];
  return [[span('Machines', theme.strong)], ...paragraphs.flatMap((row) => wrap(row, width)), []];
}

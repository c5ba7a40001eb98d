/** The standing grants that the ledger speaks for, as the grants page lists and adds them. */

import { plural, shortPath } from '../../model/format.ts';
import { consequencesOf, type GrantSuggestion } from '../../model/grant.ts';
import { qualified } from '../../model/host.ts';
import { revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap, wrapExact } from '../../terminal/wrap.ts';
import { confirm } from '../confirm/confirm-page.ts';
import { type Change, call, type Effect, notify } from '../core/change.ts';
import { type Errand, soon } from '../core/errand.ts';
import type { Machine, Scene } from '../core/scene.ts';
import type { Focus } from '../core/view.ts';
import { hasHosts, machineName, machinesIn, stateOf } from '../machines/machines.ts';
import { theme } from '../widgets/theme.ts';
import { coverText } from './wording.ts';

export interface Suggestion extends GrantSuggestion {
  /** Tells it from the others, and from the grants. */
  id: string;
  machine: Machine;
}

/** They are read again when a grant is made or ends. */
export function readSuggestions(scene: Scene): Errand | null {
  const machines = machinesIn(scene, 'connected');
  const inForce = scene.source.overview?.grants?.flatMap(({ id, ended }) => (ended ? [] : id));
  const read: Effect = async ({ source }) => {
    const lists = machines.map(async (machine) => {
      // An older supervisor has none, and the page is of use without them.
      const found = await source.call('grant/suggest', {}, machine).catch(() => []);
      return found.map((each) => ({
        ...each,
        machine,
        id: JSON.stringify([machine, each.repo, each.cover]),
      }));
    });
    const suggestions = (await Promise.all(lists)).flat().sort((a, b) => b.saved - a.saved);
    return ({ view: { focus } }) => (focus.type === 'grants' ? { focus: { ...focus, suggestions } } : {});
  };
  return machines.length > 0 ? soon(JSON.stringify([machines, inForce]), read) : null;
}

/** Not yet cleaned. */
export function suggestionFacts(scene: Scene, { cover, repo, saved, machine }: Suggestion) {
  const place = shortPath(repo, { home: stateOf(scene, machine).home });
  return {
    grant: `suggested: ${coverText(cover)}`,
    state: `would have saved you ${plural(saved, 'request')}`,
    scope: `repository ${place}${hasHosts(scene) ? ` on ${machineName(machine)}` : ''}`,
  };
}

export function suggestionRows(scene: Scene, suggestion: Suggestion, key: string): Line[] {
  const { grant, state, scope } = suggestionFacts(scene, suggestion);
  return [
    [span(revealLine(grant), theme.attention)],
    [span(`  ${state}`), span(key && ` · ${key} adds it`, theme.quiet)],
    [span(`  ${revealLine(scope)}`, theme.quiet)],
  ];
}

export function askToAdd(suggestion: Suggestion, from: Focus): Change {
  const { cover, repo, machine } = suggestion;
  const what = revealLine(coverText(cover));
  const done = () => notify('done', `Granted: ${what.slice(0, 60)}`);
  return confirm({
    answer: 'loosen',
    subject: qualified(machine, ''),
    from,
    question: () => 'Always allow this?',
    lines: (scene, width) => [
      ...wrapExact([span(what, theme.strong)], width),
      ...wrapExact([span(`in the ${revealLine(suggestionFacts(scene, suggestion).scope)}`)], width),
      ...wrap([span([...consequencesOf({ cover }), 'It also approves what waits for it.'].join(' '))], width),
    ],
    act: () => ({ effect: call('grant/add', { cover, repo, always: true }, { on: machine, done }) }),
  });
}

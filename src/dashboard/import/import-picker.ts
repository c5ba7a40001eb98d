/** The sessions that the agents have stored, to bring one in. */

import type { Importable } from '../../model/elsewhere.ts';
import { formatAge, shortPath } from '../../model/format.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { spread, wrap } from '../../terminal/wrap.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import { inside } from '../core/layout.ts';
import { withAdvice } from '../core/lookup.ts';
import { layoutOf, type Machine, perScene, recordOf, type Scene } from '../core/scene.ts';
import { matches } from '../list/rows.ts';
import { hasHosts, machineInFocus, machineName, stateOf, whyAway } from '../machines/machines.ts';
import { listBody, type TextBody, textBody } from '../widgets/body.ts';
import { theme } from '../widgets/theme.ts';

export interface ImportPicker {
  machine: Machine;
  editor: Editor;
  index: number;
  /** Null while the agents are asked. */
  found: Importable[] | null;
  troubles: string[];
  isSubmitting: boolean;
}

export function updatePicker({ view: { focus } }: Scene, fields: Partial<ImportPicker>): Change {
  return focus.type === 'import' ? { focus: { ...focus, ...fields } } : {};
}

export function listImportable(machine: Machine): Effect {
  const answered = (scene: Scene, fields: Partial<ImportPicker>) =>
    machineInFocus(scene) === machine ? updatePicker(scene, fields) : {};
  return call(
    'import/list',
    {},
    {
      on: machine,
      done: (scene, listed) => answered(scene, { ...listed, index: 0 }),
      failed: (scene, reason) => ({ ...answered(scene, { found: [], troubles: [reason] }), notice: null }),
    },
  );
}

export const importChoices = perScene((scene): Importable[] => {
  const { focus } = scene.view;
  if (focus.type !== 'import') return [];
  const { home } = stateOf(scene, focus.machine);
  const query = editorText(focus.editor);
  return (focus.found ?? []).filter(({ title, agent, cwd, agentSessionId }) =>
    matches(query, `${title} ${agent} ${shortPath(cwd, { home })} ${agentSessionId}`),
  );
});

export function importBody(
  scene: Scene,
  { machine, found, troubles, index, isSubmitting }: ImportPicker,
): TextBody {
  const { home } = stateOf(scene, machine);
  const place = hasHosts(scene) ? ` on ${machineName(machine)}` : '';
  const width = inside(scene.size.columns);
  const { body } = layoutOf(scene);
  const entries = importChoices(scene);
  const title = span(isSubmitting ? `Importing${place}…` : `Import a session${place}`, theme.strong);
  const count = entries.length > 0 ? [span(`${index + 1} of ${entries.length}`, theme.quiet)] : [];
  const faults = troubles.flatMap((trouble) => wrap([span(cleanLine(trouble), theme.bad)], width));
  const head = [spread([title], count, width), ...faults.slice(0, Math.floor(body / 2))];
  if (entries.length === 0) {
    const nothing = troubles.length > 0 ? 'Nothing could be listed' : 'The agents have stored no session';
    const why = found?.length
      ? 'Nothing matches.'
      : withAdvice(scene, nothing, 'import.refresh', 'looks again');
    const text = found ? why : (whyAway(scene) ?? 'Asking the agents what they have stored…');
    return textBody(head, wrap([span(text, theme.quiet)], width), 0, body);
  }
  const rowsOf = (entry: Importable): Line[] => {
    const here = recordOf(scene, entry.session)?.session.name;
    const facts = [entry.agent, formatAge(scene.now - entry.updatedAt), shortPath(entry.cwd, { home })];
    const name = span(
      cleanLine(entry.title.slice(0, 500)) || 'untitled',
      entry === entries[index] ? theme.strong : undefined,
    );
    return [
      spread([name], here === undefined ? [] : [span(`here as ${cleanLine(here)}`, theme.good)], width - 2),
      [span(`  ${cleanLine(facts.join(' · '))}`, theme.quiet)],
    ];
  };
  return listBody(head, { entries, index, rowsEach: 2 }, rowsOf, body);
}

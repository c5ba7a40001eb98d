/** The keys for the person's own work in a session's directory. */
import { busyWith } from '../../model/busy.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { type Action, withSession } from '../core/action.ts';
import { type Change, call, perform } from '../core/change.ts';
import { selectedRecord } from '../core/scene.ts';
import { whenConnected } from '../machines/machines.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    shell: 'open' | 'stop';
  }
}

/** Null if none of the person's commands runs. */
export function stopOwnCommand(record: SessionRecord): Change | null {
  const effect = call('shell/stop', { session: record.session.id });
  return busyWith(record, 'person-command') ? { effect } : null;
}

export const SHELL_KEYS: Action[] = [
  {
    id: 'shell.open',
    keys: ['$'],
    spareKeys: [],
    title: 'Open your shell in its directory',
    hint(scene) {
      const session = selectedRecord(scene)?.session;
      return session?.worktree && !session.turn ? 'shell' : null;
    },
    // Whatever is typed after it would be run.
    caution: 'alone',
    palette: true,
    run: whenConnected(
      withSession((_, { session }) => ({ effect: perform(({ outside }) => outside.openShell(session.id)) })),
    ),
  },
  {
    id: 'shell.stop',
    keys: [],
    title: 'Stop the command that you ran with !',
    caution: 'alone',
    palette: true,
    applies(scene) {
      const record = selectedRecord(scene);
      return Boolean(record && busyWith(record, 'person-command'));
    },
    run: whenConnected(withSession((_, record) => stopOwnCommand(record) ?? 'It has ended.')),
  },
];

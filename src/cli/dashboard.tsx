import { homedir } from 'node:os';
import { App } from '../../components/App.tsx';
import type { Source } from '../api/source.ts';
import { ACTIONS } from '../dashboard/actions/table.ts';
import { controlDashboard } from '../dashboard/controller.ts';
import { systemPrograms } from '../dashboard/programs.ts';
import { systemClock } from '../system/clock.ts';
import { clean } from '../terminal/clean.ts';
import { openTerminal } from '../terminal/open.ts';

interface Options {
  source: Source;
  cwd: string;
  /** A short note that stays in the header. With one, the demo is not offered. */
  banner?: string;
}

/** Takes the terminal until the person leaves or picks the demo. The source stays open. */
export async function runDashboard({ source, cwd, banner }: Options): Promise<'left' | 'demo'> {
  const terminal = openTerminal({ mouse: false });
  const { exit, unsaved } = await controlDashboard({
    setting: { cwd, home: homedir(), banner: banner ?? null, actions: ACTIONS },
    source,
    terminal,
    programs: systemPrograms(process.env),
    clock: systemClock,
    render: (scene) => <App scene={scene} />,
  }).finally(() => terminal.close());

  for (const text of unsaved) {
    process.stderr.write(`reeve: The supervisor did not get this text, so here it is:\n${clean(text)}\n`);
  }
  return exit;
}

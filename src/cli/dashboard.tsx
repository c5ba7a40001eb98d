import { homedir } from 'node:os';
import { App } from '../../components/App.tsx';
import type { Source } from '../api/source.ts';
import { loadConfig } from '../config/config.ts';
import { resolvePaths } from '../config/paths.ts';
import type { ActionTable } from '../dashboard/actions/action.ts';
import { rebind } from '../dashboard/actions/rebind.ts';
import { ACTIONS, actionsFor } from '../dashboard/actions/table.ts';
import { controlDashboard } from '../dashboard/controller.ts';
import { systemPrograms } from '../dashboard/programs.ts';
import type { Purpose } from '../dashboard/scene.ts';
import { watchedSource } from '../dashboard/watched-source.ts';
import { systemClock } from '../system/clock.ts';
import { readUploads } from '../system/uploads.ts';
import { type AlertChannels, Announcer } from '../terminal/alerts.ts';
import { clean, revealBeyondAscii } from '../terminal/clean.ts';
import { clipboardOf } from '../terminal/clipboard.ts';
import { abilitiesOf } from '../terminal/modes.ts';
import { openTerminal } from '../terminal/open.ts';

interface Preferences {
  mouse: boolean;
  alerts: AlertChannels;
  actions: ActionTable;
}

interface Options {
  purpose: Purpose;
  preferences: Preferences;
  source: Source;
  cwd: string;
  /** If the supervisor's is not the person's own. */
  home?: string;
  /** A short note that stays in the header. With one, the demo is not offered. */
  banner?: string;
}

/** Whoever opened a popup is looking at it, and a dashboard elsewhere would call them a second time. */
const SILENT: AlertChannels = { bell: false, title: false, desktop: false };

const FIRST_WORD_MS = 200;

/** A frame drawn before the supervisor has answered is thrown away at once, and delays the one with the list. */
function firstWord(source: Source): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, FIRST_WORD_MS);
    const unsubscribe = source.subscribe(check);
    function check(): void {
      if (source.state.overview || source.state.reach.status === 'away') finish();
    }
    function finish(): void {
      clearTimeout(timer);
      unsubscribe();
      resolve();
    }
    check();
  });
}

/** Throws the first fault of config.toml, which can only be read while the screen is not yet ours. */
export function loadPreferences(): Preferences {
  const config = loadConfig(resolvePaths());
  return { mouse: config.dashboard.mouse, alerts: config.alerts, actions: rebind(ACTIONS, config) };
}

/** Takes the terminal until the person leaves or picks the demo. The source stays open. */
export async function runDashboard({
  purpose,
  preferences,
  source,
  cwd,
  home = homedir(),
  banner,
}: Options): Promise<'left' | 'demo'> {
  await firstWord(source);
  const abilities = abilitiesOf(process.env);
  revealBeyondAscii(!abilities.unicode);
  const terminal = openTerminal({ mouse: preferences.mouse });
  const announcer = new Announcer(
    terminal,
    purpose.type === 'answer' ? SILENT : preferences.alerts,
    process.env,
  );
  const actions = actionsFor(purpose, preferences.actions);
  const programs = systemPrograms(process.env);
  let hasEnded = false;
  /** A signal can end the dashboard while the person is still in their editor. */
  async function edit(text: string): Promise<string> {
    const edited = await programs.edit(text);
    if (hasEnded && edited !== text) printUnsaved(edited);
    return edited;
  }
  const { exit, unsaved } = await controlDashboard({
    setting: {
      purpose,
      cwd,
      home,
      spoken: abilities.screenReader,
      banner: banner ?? null,
      actions,
    },
    source: purpose.type === 'watch' ? watchedSource(source, purpose.session) : source,
    terminal,
    announcer,
    copy: clipboardOf(terminal, process.env),
    programs: { ...programs, edit },
    readImages: readUploads,
    clock: systemClock,
    render: (scene) => <App scene={scene} />,
  }).finally(() => {
    hasEnded = true;
    announcer.end();
    return terminal.close();
  });

  for (const text of unsaved) printUnsaved(text);
  return exit;
}

function printUnsaved(text: string): void {
  process.stderr.write(`reeve: The supervisor did not get this text, so here it is:\n${clean(text)}\n`);
}

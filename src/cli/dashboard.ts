import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Source } from '../api/source.ts';
import { loadConfig } from '../config/config.ts';
import { resolvePaths } from '../config/paths.ts';
import { jumpToPane } from '../dashboard/controls/tmux-pane.ts';
import type { ActionTable } from '../dashboard/core/action.ts';
import type { Outside } from '../dashboard/core/change.ts';
import type { Purpose } from '../dashboard/core/scene.ts';
import { controlDashboard, type DashboardOptions } from '../dashboard/shell/controller.ts';
import { ACTIONS, actionsFor } from '../dashboard/shell/keys.ts';
import { rebind } from '../dashboard/shell/rebind.ts';
import { watchedSource } from '../dashboard/shell/watched-source.ts';
import { systemClock } from '../system/clock.ts';
import { type Environment, expandHome, ownEnvironment, pick } from '../system/environment.ts';
import { systemPrograms } from '../system/programs.ts';
import { readUploads } from '../system/uploads.ts';
import { type AlertChannels, Announcer } from '../terminal/alerts.ts';
import { clean, revealBeyondAscii } from '../terminal/clean.ts';
import { clipboardOf } from '../terminal/clipboard.ts';
import { abilitiesOf } from '../terminal/modes.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { openTerminal } from '../terminal/tty/open.ts';
import { openInterface } from './commands/moves/open-interface.ts';

/** The entries in components/ give this, so that nothing here imports a view. */
export type LoadViews = () => Promise<Pick<DashboardOptions, 'render'>>;

interface Preferences {
  mouse: boolean;
  alerts: AlertChannels;
  actions: ActionTable;
}

interface Options {
  loadViews: LoadViews;
  purpose: Purpose;
  preferences: Preferences;
  source: Source;
  cwd: string;
  /** If the supervisor's is not the person's own. */
  home?: string;
  /** For an agent's own interface, if the supervisor is not the person's own. */
  environment?: Environment;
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
  loadViews,
  purpose,
  preferences,
  source,
  cwd,
  home = homedir(),
  environment,
  banner,
}: Options): Promise<'left' | 'demo'> {
  const { render } = await loadViews();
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
  // The person's logins stay out of the demo.
  const forAgents = banner
    ? { ...pick(process.env, ['PATH', 'TERM', 'COLORTERM', 'LANG']), HOME: home, ...environment }
    : ownEnvironment();
  const outside = outsideOf(source, terminal, cwd, forAgents);
  let hasEnded = false;
  // At once: the editor may end while the dashboard is still saving its drafts.
  terminal.onEnd(() => {
    hasEnded = true;
  });
  /** A signal can end the dashboard while the person is still in their editor. */
  async function edit(text: string): Promise<string> {
    const edited = await programs.edit(text);
    if (hasEnded && edited !== text) printUnsaved(edited);
    return edited;
  }
  const { exit, unsaved } = await controlDashboard({
    setup: {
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
    outside,
    readImages: readUploads,
    clock: systemClock,
    render,
  }).finally(() => {
    hasEnded = true;
    outside.callOffRestart();
    announcer.end();
    return terminal.close();
  });

  for (const text of unsaved) printUnsaved(text);
  return exit;
}

function outsideOf(source: Source, terminal: Terminal, cwd: string, environment: Environment): Outside {
  const loadShell = () => import('./commands/shell/from-dashboard.ts');
  let restart: AbortController | undefined;
  return {
    async restartSupervisor(now) {
      restart?.abort();
      restart = new AbortController();
      const { signal } = restart;
      const { replaceSupervisor } = await import('../supervisor/restart/replace.ts');
      return (await replaceSupervisor(environment, { now, signal, isResident: true }))?.caveat;
    },
    callOffRestart: () => restart?.abort(),
    openInterface: (session) => openInterface(source, session, environment),
    async openShell(session) {
      if (process.env.TMUX && (await (await loadShell()).openShellBeside(source, terminal, session))) return;
      // Lent before anything is loaded or asked, so that the terminal keeps what is typed ahead for the shell.
      await terminal.lend(async () => (await loadShell()).runShell(source, session));
    },
    editFile: async (session, at) => (await loadShell()).editFile(source, terminal, session, at),
    jumpToPane: (pane) => jumpToPane(pane, process.env),
    async loadBacklog(file, host, { dryRun }) {
      const { loadFromDashboard } = await import('./commands/backlog/from-dashboard.ts');
      return loadFromDashboard(source, file, { host, cwd, environment }, dryRun);
    },
    async exportSession(session, file) {
      const { exportOf, namesJsonLines, writeNewFile } = await import('./commands/moves/export.ts');
      const path = resolve(expandHome(cwd, environment), expandHome(file, environment));
      await writeNewFile(path, (await exportOf(source, session, namesJsonLines(path))).text);
      return path;
    },
  };
}

function printUnsaved(text: string): void {
  process.stderr.write(`reeve: The supervisor did not get this text, so here it is:\n${clean(text)}\n`);
}

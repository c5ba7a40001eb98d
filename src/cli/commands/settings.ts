import type { Command } from 'commander';
import { sessionJson } from '../../client/json.ts';
import { recordOf } from '../../client/until.ts';
import { describeBrowser } from '../../model/browser.ts';
import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { describeRights } from '../../model/mode-wording.ts';
import { Problem } from '../../model/problem.ts';
import { holdsAtOnce, type Mode, type Session } from '../../model/session.ts';
import { revealLine } from '../../terminal/clean.ts';
import { define, printing, withSession } from '../core/command.ts';
import { directoryThere, withSupervisor } from '../core/machine.ts';
import type { Printout } from '../core/output.ts';
import { type SettingsFlags, settingsFrom, withSettingsFlags } from '../core/session-flags.ts';
import { table } from '../core/table.ts';

export function addSettings(program: Command): void {
  const set = define(program, {
    usage: 'set <session>',
    summary: "change a session's access, approvals, sandbox, model, effort or directory, between turns",
    example: 'reeve set fix-login --access read-only --effort high',
  });
  withSettingsFlags(set)
    .option('--cwd <dir>', 'work there from now on, or where its repository has moved to')
    .action(printing(change));

  define(program, {
    usage: 'models [agent]',
    summary: 'list the models that the agents offer',
    example: 'reeve models codex',
  }).action(printing(listModels));
}

function change(name: string, { cwd, ...flags }: SettingsFlags & { cwd?: string }): Promise<Printout> {
  const settings = settingsFrom(flags);
  const hasSettings = Object.keys(settings).length > 0;
  if (cwd === '') throw new Problem('usage', '--cwd is empty. Name a directory.');
  if (!hasSettings && cwd === undefined)
    throw new Problem('usage', 'Nothing to change. See `reeve set --help`.');
  return withSession(name, async (source, { session: { id } }) => {
    if (cwd !== undefined)
      await source.call('session/set-directory', { session: id, cwd: directoryThere(cwd) });
    if (!hasSettings) return placeOf(recordOf(source, id).session);
    await source.call('session/set', { session: id, settings });
    const { session } = recordOf(source, id);
    const inForce = session.link === 'open' && !busyWith({ session }, ...AGENT_WORK) && session.mode;
    const browser =
      settings.browser && revealLine(describeBrowser(session.settings.browser ?? settings.browser));
    const atOnce = [settings.approvals && `approvals ${settings.approvals}`, browser]
      .filter(Boolean)
      .join(', ');
    const otherwise = holdsAtOnce(session, settings)
      ? `${session.name}: ${atOnce}, from now on.`
      : `${session.name} changes before its next turn.`;
    const text = inForce
      ? `${session.name}: ${describeMode(inForce)}${browser ? `, ${browser}` : ''}.`
      : otherwise;
    const keepsSandbox =
      settings.sandbox === false &&
      session.capabilities.enforcement === 'sandbox' &&
      (settings.access ?? session.mode?.access) !== 'full';
    const note = keepsSandbox ? ` ${session.agent} always has a sandbox, short of --access full.` : '';
    return { json: sessionJson(session), text: text + note };
  });
}

function placeOf(session: Session): Printout {
  const { name, cwd, worktree } = session;
  const repository = worktree ? `, a worktree of ${worktree.source}` : '';
  return { json: sessionJson(session), text: revealLine(`${name} works in ${cwd}${repository}.`) };
}

function describeMode(mode: Mode): string {
  const { model, effort, sandboxed, network, plan } = mode;
  return [
    model,
    effort,
    describeRights(mode),
    sandboxed && 'sandbox',
    network && 'network',
    plan && 'plan mode',
  ]
    .filter(Boolean)
    .join(', ');
}

function listModels(only: string | undefined): Promise<Printout> {
  return withSupervisor(async (source) => {
    const reports = await source.call('agent/list', { only });
    const models = reports.flatMap(({ name, models }) => models.map((model) => ({ agent: name, ...model })));
    const rows = models.map(({ agent, id, isDefault, efforts }) => [
      agent,
      isDefault ? `${id} (default)` : id,
      efforts.join(', '),
    ]);
    const advice = reports.map((report) => report.advice ?? `${report.name} names no models.`).join('\n');
    return { json: models, text: rows.length > 0 ? table([['AGENT', 'MODEL', 'EFFORTS'], ...rows]) : advice };
  });
}

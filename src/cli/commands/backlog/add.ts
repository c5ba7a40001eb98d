/** `reeve backlog add` and `load`. */
import { addTask } from '../../../client/backlog.ts';
import { taskJson } from '../../../client/json.ts';
import { longForm, TaskKeys } from '../../../config/backlog/keys.ts';
import { parseFlags, readText } from '../../core/command.ts';
import { absolute, directoryThere, withSupervisor } from '../../core/machine.ts';
import { type Printout, warn } from '../../core/output.ts';
import type { SessionFlags } from '../../core/session-flags.ts';
import { commandLineReader, runWithFlags } from '../run/task.ts';
import { loadedText } from './backlog-text.ts';

interface Flags {
  check?: string[];
  land?: string;
  review?: string;
  backlog?: string;
  pinSettings?: boolean;
}

interface AddFlags extends Flags, SessionFlags {
  id?: string;
  after?: string[];
  budgetUsd?: string;
  budgetTokens?: string;
  budgetTurns?: string;
}

interface LoadFlags extends Flags, Pick<SessionFlags, 'agent' | 'cwd'> {
  dryRun?: boolean;
  parallel?: number;
}

export async function add(words: string[], flags: AddFlags): Promise<Printout> {
  const {
    id,
    after = [],
    check,
    land,
    review,
    backlog,
    budgetUsd,
    budgetTokens,
    budgetTurns,
    ...session
  } = flags;
  const budget = { budget_usd: budgetUsd, budget_tokens: budgetTokens, budget_turns: budgetTurns };
  const prompt = await readText(words);
  const { file, draft } = longForm(parseFlags(TaskKeys, { id, prompt, check, land, review, ...budget }));
  return withSupervisor(async (source) => {
    const run = await runWithFlags(file, session);
    const { task, change, warning } = await addTask(source, { ...draft, after, run }, backlog);
    if (warning) warn(warning);
    const words = {
      added: `Added ${task.id} to the backlog ${task.backlog}.`,
      updated: `Updated ${task.id} in the backlog ${task.backlog}.`,
      unchanged: `${task.id} is in the backlog ${task.backlog} already.`,
      started: `${task.id} has started already, and is left as it is. To do it again, give it another --id.`,
    };
    return {
      json: { ...taskJson(task), change },
      text: [words[change], task.reason].filter(Boolean).join(' '),
    };
  });
}

export async function load(file: string, flags: LoadFlags): Promise<Printout> {
  const { dryRun = false, parallel, backlog: id, check, land, review, agent, cwd } = flags;
  // The Markdown library is slow to load, and no other command's start should pay for that.
  const { loadBacklog } = await import('../../../client/load-backlog.ts');
  const defaults = parseFlags(TaskKeys, { check, land, review, agent, cwd, pin_settings: flags.pinSettings });
  return withSupervisor(async (source) => {
    const wishes = { id, parallel, dryRun, defaults: { ...defaults, cwd: cwd && directoryThere(cwd) } };
    const loaded = await loadBacklog(source, absolute(file), wishes, commandLineReader());
    return { json: loaded, text: loadedText(loaded, dryRun) };
  });
}

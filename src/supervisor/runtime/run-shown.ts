/** Runs a command of Reeve's for a session, as an item in its transcript. */
import { elide, type ItemContent } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Launch } from '../../system/processes.ts';
import type { Job } from './job.ts';
import { runCommand } from './run-command.ts';

interface Shown {
  /** Begins the item's id. */
  purpose: 'setup' | 'landing';
  key: string;
  command: string;
  launch: Launch;
  limitMs: number;
}

/** `evidence` is the head and tail of its output. */
export async function runShown({ live, signal }: Pick<Job, 'live' | 'signal'>, shown: Shown) {
  const { purpose, key, command, launch, limitMs } = shown;
  const { services } = live;
  const startedAt = services.clock.now();
  const item = {
    kind: 'command',
    id: `${purpose}:${services.newId()}`,
    subagent: null,
    text: command,
    output: '',
  } as const;
  const show = (content: ItemContent) => live.applyInTurn((step) => step.items.push(content));
  let evidence = '';
  let exitCode: number | null = null;
  function onOutput(text: string): void {
    evidence = elide(evidence + text, LIMITS.evidenceLength);
    services.transcripts.append(live.record.session.id, item.id, text);
  }
  show({ ...item, status: 'running', exitCode, durationMs: null });
  try {
    exitCode = await runCommand({ key, launch, limitMs, signal, onOutput }, services);
    return { exitCode, evidence };
  } finally {
    const status = signal.aborted ? 'interrupted' : exitCode === 0 ? 'done' : 'failed';
    show({ ...item, status, exitCode, durationMs: services.clock.now() - startedAt });
  }
}

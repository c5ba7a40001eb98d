/** With `--sandbox`: says which commands ask to leave it, and puts those that ran in it into the ledger. */
import { z } from 'zod';
import type { RequestContent } from '../../model/request.ts';
import { looseCommands } from '../../system/shell-syntax.ts';
import { unwrapShell } from '../../system/shell-wrapper.ts';
import type { Emit, OpenOptions } from '../contract.ts';
import { codexHome } from './config/home.ts';
import { onlyRestricts, rulesIn } from './config/rules.ts';
import { namesProgram } from './gate-rule-check.ts';
import type { Notification } from './protocol.ts';
import type { Thread } from './thread.ts';

/** The item of a command that Codex asks about begins before there is a process. */
const StartedUnasked = z.object({
  type: z.literal('commandExecution'),
  id: z.string(),
  command: z.string(),
  cwd: z.string(),
  processId: z.string(),
});

/** Codex's own words where a `prompt` rule makes it ask. Any other reason is for leaving the sandbox. */
const ASKED_BY_RULE = /^`.*` requires approval/s;

export class ConfinedCommands {
  isOn = false;

  constructor(
    private readonly options: OpenOptions,
    private readonly emit: Emit,
  ) {}

  /** Without a reason Codex does not tell where a command would run, so none that it asks about is called `inside`. */
  marked(content: RequestContent): RequestContent {
    if (!this.isOn || content.kind !== 'command' || content.extras.length > 0) return content;
    return content.reason && !ASKED_BY_RULE.test(content.reason)
      ? { ...content, sandbox: 'outside' }
      : content;
  }

  observe(thread: Thread, { method, params }: Notification): void {
    const item = method === 'item/started' && StartedUnasked.safeParse(params.item).data;
    if (item) this.ran(thread, item.id, unwrapShell(item.command), item.cwd);
  }

  /** It is raised only now, as a hook cannot tell whether a command will ask to leave. The gate has screened it. */
  ran(thread: Thread, id: string, command: string, cwd: string): void {
    if (!this.isOn) return;
    const place = this.mayBeLetOut(command) ? {} : ({ sandbox: 'inside' } as const);
    const content: RequestContent = { kind: 'command', command, cwd, ...place, reason: null, extras: [] };
    // With hooks off nothing has stopped it, and the ledger must not say otherwise.
    if (this.options.isForbidden?.(content)) return;
    const item = thread.itemId(id);
    const subagent = thread.subagent?.name ?? null;
    this.emit({
      type: 'request',
      request: { key: `ran:${item}`, item, content, subagent, blocking: true, withinMode: true },
    });
  }

  /** An `allow` rule of the person's own takes a command out of the sandbox, and Codex does not say when. */
  private mayBeLetOut(command: string): boolean {
    const allowing = rulesIn([codexHome(this.options.environment)]).filter((file) => !onlyRestricts(file));
    return allowing.some(({ text }) => looseCommands(command).some((words) => namesProgram(text, words)));
  }
}

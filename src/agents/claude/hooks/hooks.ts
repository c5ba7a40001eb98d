/** Leads each hook's call to the connection for the Claude Code that ran it. */

import { Problem } from '../../../model/problem.ts';
import type { Environment } from '../../../system/environment.ts';
import { parseJson } from '../../../system/json.ts';
import { findProcess } from '../../../system/process-table.ts';
import type { AgentHost, Connection, Emit, OpenOptions } from '../../contract.ts';
import type { HookCall, HookSettings, Hooks, Sighted } from '../../hooks.ts';
import { HookInput, readProcessRecord } from './input.ts';
import { paneOf } from './pane.ts';
import { areTooOldForGoals, inspectHooks, installHooks, removeHooks, wantedHooks } from './settings.ts';
import { WaitingHooks } from './waiting-hooks.ts';
import { Watched } from './watched.ts';

export class ClaudeHooks implements Hooks {
  readonly remove = removeHooks;
  readonly areTooOldForGoals = areTooOldForGoals;
  private readonly byPid = new Map<number, Watched>();
  private readonly waiting = new WaitingHooks();
  /** The conversation that each process last named. At a `/resume`, its own file still names the one before. */
  private readonly named = new Map<number, string>();

  constructor(private readonly host: AgentHost) {}

  install(environment: Environment, command: string): HookSettings {
    return installHooks(environment, wantedHooks(command, this.host.files));
  }

  inspect(environment: Environment, command: string): HookSettings {
    return inspectHooks(environment, wantedHooks(command, this.host.files));
  }

  sight(call: HookCall): Sighted | null {
    const { environment } = call;
    const input = HookInput.safeParse(parseJson(call.input)).data;
    // `claude -p` and the SDK have no dialog, so a script would hang on a request that it expects to fail.
    if (!input || environment.CLAUDE_CODE_ENTRYPOINT !== 'cli' || environment.REEVE_AGENT) return null;
    const running = findProcess(Number(environment.CLAUDE_PID));
    if (!running) return null;
    const { pid, startTime } = running;
    const { session_id: agentSessionId, hook_event_name: event } = input;
    // A hook in the background can arrive after its conversation was left.
    const current = readProcessRecord(pid, environment)?.sessionId ?? agentSessionId;
    if (event !== 'SessionStart' && current !== agentSessionId) return null;

    for (const watched of this.byPid.values()) if (watched.hasEnded) watched.release();
    for (const other of this.named.keys()) if (!findProcess(other)) this.named.delete(other);
    this.named.set(pid, agentSessionId);
    const before = this.byPid.get(pid);
    if (before && before.conversation !== agentSessionId) {
      if (input.source === 'clear') before.moveTo(agentSessionId);
      else before.release();
    }

    const pane = paneOf(environment);
    const cwd = environment.CLAUDE_PROJECT_DIR ?? input.cwd;
    const where = pane ? `tmux pane ${pane.id}` : `a terminal of yours (pid ${pid})`;
    return {
      conversation: { agentSessionId, cwd, title: input.session_title ?? input.prompt ?? '' },
      elsewhere: { how: 'hooks', where, process: { pid, startTime }, pane },
      deliver: async (caller) => {
        const watched = this.byPid.get(pid);
        return watched?.conversation === agentSessionId ? watched.hear(call, input, caller) : '';
      },
    };
  }

  join(options: OpenOptions, emit: Emit): Connection {
    const { elsewhere, agentSessionId } = options;
    const process = elsewhere?.how === 'hooks' && elsewhere.process;
    if (!process || !agentSessionId)
      throw new Problem('usage', 'Claude Code can be watched only through hooks. Run `reeve hooks install`.');
    const watched = new Watched(this.host, options, process, agentSessionId, this.waiting, emit, () => {
      if (this.byPid.get(process.pid) === watched) this.byPid.delete(process.pid);
    });
    // After a restart, a session that this process has left may be opened next to the one that it is in.
    if (watched.open(this.named.get(process.pid))) this.byPid.set(process.pid, watched);
    return watched;
  }
}

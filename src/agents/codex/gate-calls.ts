/**
 * Reeve's two hooks in a thread, which tell of each tool call before and after it. They leave what Codex hands them
 * in a folder, where a waiting call outlasts a crash of the supervisor. A shell costs far less to start than Node.
 */

import { mkdirSync, renameSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Cancel, Clock } from '../../system/clock.ts';
import { quoted } from '../../system/command-line.ts';
import { namesIn, readJson } from '../../system/files.ts';
import { sha256 } from '../../system/sha256.ts';
import { eventKey, type Hook } from './config/hooks.ts';

const POLL_MS = 50;
/** Codex lets a call go ahead when its hook runs out of time. */
const HOOK_LIMIT_SECONDS = 365 * 24 * 60 * 60;

const LEAVE =
  'PATH=/usr/bin:/bin:$PATH; call=$(mktemp "$1/XXXXXXXX") && cat >"$call" && mv "$call" "$call.$2"';
const REFUSE = '{ echo "Reeve could not check this call." >&2; exit 2; }';

/** Unless `guarded` says that something may be forbidden, it waits only a moment for a supervisor that is down. */
const BEFORE = [
  `${LEAVE} || { [ -d "$1" ] && { [ -e "$1/guarded" ] || exit 0; }; ${REFUSE}; }`,
  'tries=0',
  'until [ -e "$call.answer" ]',
  `do [ -d "$1" ] || ${REFUSE}`,
  'tries=$((tries + 1))',
  'if [ $tries -lt 100 ]; then sleep 0.005; elif [ -e "$1/guarded" ]; then sleep 0.2',
  'else mv "$call.$2" "$call.passed"; exit 0; fi; done',
  'refusal=$(cat "$call.answer"); rm "$call.answer"',
  '[ -z "$refusal" ] || { echo "$refusal" >&2; exit 2; }',
].join('; ');

const AFTER = `${LEAVE}; exit 0`;

export const GATE_SCRIPTS = [BEFORE, AFTER].join('\n');

const GateCall = z.object({
  tool_use_id: z.string(),
  tool_name: z.string(),
  tool_input: z.unknown(),
  tool_response: z.unknown().optional(),
  cwd: z.string(),
  /** The thread, if it is a sub-agent's. */
  agent_id: z.string().optional(),
});
const Stage = z.enum(['waiting', 'passed', 'ended']);
export type GateCall = z.infer<typeof GateCall> & { file: string; stage: z.infer<typeof Stage> };

export function commandOf({ tool_input }: GateCall): string {
  return z.object({ command: z.string() }).safeParse(tool_input).data?.command ?? '';
}

/** Whether a run is of a hook that Reeve has given to the thread, and that can stop a call. Its item says why. */
export function isGateRun(run: string): boolean {
  return /^pre-tool-use:\d+:\/<session-flags>/.test(run);
}

export class GateCalls {
  private readonly folder: string;
  private readonly unanswered = new Set<string>();
  private stopFollowing: Cancel = () => {};

  constructor(
    files: string,
    session: string,
    private readonly clock: Clock,
  ) {
    this.folder = join(files, `codex-${encodeURIComponent(session)}.calls`);
  }

  get hooks(): Hook[] {
    return [
      this.hook('PreToolUse', '^(Bash|apply_patch|mcp__.*)$', BEFORE, 'waiting'),
      this.hook('PostToolUse', '^Bash$', AFTER, 'ended'),
    ];
  }

  follow(onChange: () => void): void {
    const poll = () => {
      this.stopFollowing = this.clock.after(POLL_MS, poll);
      onChange();
    };
    try {
      const watcher = watch(this.folder, { persistent: false }, onChange).on('error', poll);
      this.stopFollowing = () => watcher.close();
    } catch {
      // The machine has run out of watches.
      poll();
    }
  }

  setGuarded(isGuarded: boolean): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const flag = join(this.folder, 'guarded');
    if (isGuarded) writeFileSync(flag, '');
    else rmSync(flag, { force: true });
  }

  /** Those that have come since the last time. */
  take(): GateCall[] {
    return namesIn(this.folder).flatMap((name) => {
      const [file = '', ending] = name.split('.');
      const stage = Stage.safeParse(ending).data;
      if (!stage || (stage === 'waiting' && this.unanswered.has(file))) return [];
      const call = readJson(join(this.folder, name), GateCall);
      if (stage === 'waiting') this.unanswered.add(file);
      else rmSync(join(this.folder, name), { force: true });
      if (!call && stage === 'waiting') this.answer(file, 'Reeve could not read this call.');
      return call ? { ...call, file, stage } : [];
    });
  }

  /** The model is told the `refusal`. With null, Codex goes on as it would have. */
  answer(file: string, refusal: string | null): void {
    const path = join(this.folder, file);
    try {
      writeFileSync(path, refusal ?? '');
      renameSync(path, `${path}.answer`);
      rmSync(`${path}.waiting`, { force: true });
      this.unanswered.delete(file);
    } catch {
      // On a full disk a guarded call waits until it is interrupted, and any other goes ahead.
    }
  }

  /** Any further call is refused. */
  remove(): void {
    this.stopFollowing();
    const gone = `${this.folder}.gone`;
    try {
      // Deleting in place would let a waiting call see `guarded` go first.
      renameSync(this.folder, gone);
    } catch {
      // It is gone already.
    }
    rmSync(gone, { recursive: true, force: true });
  }

  /** Codex runs a hook only with the hash of its review, which is that of these fields in this order. */
  private hook(event: string, matcher: string, script: string, stage: GateCall['stage']): Hook {
    const command = `/bin/sh -c ${quoted(script, 'reeve-hook', this.folder, stage)}`;
    const handler = { async: false, command, timeout: HOOK_LIMIT_SECONDS, type: 'command' };
    const identity = JSON.stringify({ event_name: eventKey(event), hooks: [handler], matcher });
    const state = { trusted_hash: `sha256:${sha256(identity)}` };
    return { event, matcher, handler, state };
  }
}

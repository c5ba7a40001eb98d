import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { AgentCommand, type McpStatus } from '../../model/agent.ts';
import type { Decision } from '../../model/decision.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { Settings } from '../../model/session.ts';
import { waitAtMost } from '../../system/clock.ts';
import { stackOf } from '../../system/log.ts';
import {
  type AgentHost,
  type Connection,
  type Emit,
  type OpenOptions,
  type OutgoingMessage,
  Refusal,
} from '../contract.ts';
import { Asking } from './asking.ts';
import { callbacksFor } from './callbacks.ts';
import { hasCompleted, readConversation, type StoredConversation } from './formats/stored.ts';
import { type Guards, lostGuardsWarning } from './guards.ts';
import { readInForce } from './in-force.ts';
import { greet, LOGGED_OUT } from './installation.ts';
import { launchOptions, profileWarnings } from './launch.ts';
import { Listener } from './listener.ts';
import { mcpStatus } from './mcp.ts';
import { ClaudeProcess } from './process.ts';
import { readSandboxState } from './sandbox-state.ts';
import { Screening } from './screening.ts';
import { readSettingsFiles } from './settings-files.ts';
import { mayLoadOwnSettings } from './trust.ts';

const STOP_WAIT_MS = 3000;

interface Parts {
  claude: ClaudeProcess;
  listener: Listener;
  asking: Asking;
  screening: Screening;
  /** Once aborted, no event gets out. */
  silence: AbortController;
  /** A file that exists while the connection is open, and so outlasts only a crash of the supervisor. */
  marker: string;
}

/** One session's connection to Claude Code, which lasts as long as its process. */
export class Conversation implements Connection {
  private isOpen = false;

  static async open(
    { host, executable, guards }: { host: AgentHost; executable: string; guards: Guards },
    options: OpenOptions,
    report: Emit,
  ): Promise<Conversation> {
    const { session, agentSessionId, cwd, environment } = options;
    const key = `claude-${session}`;
    // Nothing in Claude Code keeps two processes out of one conversation.
    await host.processes.end(key);
    const history = agentSessionId ? await readConversation(agentSessionId, environment) : null;
    // It can neither resume a conversation without a message, nor start one under an id that has a file.
    const isResumed = Boolean(history?.messages.length);
    const id = agentSessionId && (isResumed || !history) ? agentSessionId : randomUUID();

    const silence = new AbortController();
    const emit: Emit = (event) => {
      if (!silence.signal.aborted) report(event);
    };
    const found = await readSettingsFiles(cwd, environment);
    const stack = { ...found, environment, isLoaded: mayLoadOwnSettings(options), managed: {} };
    const listener = new Listener(id, options, stack, host, emit);
    listener.modes.sandbox.placeholders.sweep();
    const screening = new Screening(options, listener.modes);
    const asking: Asking = new Asking(
      {
        cwd,
        profile: options.profile,
        isForbidden: options.isForbidden,
        screening,
        modes: listener.modes,
        autoVerdicts: listener.autoVerdicts,
        hookRuns: listener.hookRuns,
        look: () => readInForce(claude),
        sandboxState: () => readSandboxState(claude),
        onUnreviewed: () => listener.modes.giveUpAuto(claude),
        nameOf: (task) => listener.tasks.nameOf(task),
      },
      emit,
    );
    const claude = await ClaudeProcess.start(host, key, {
      ...launchOptions(executable, options, stack, guards),
      ...callbacksFor({ asking, listener, screening }, emit),
      ...(isResumed ? { resume: id } : { sessionId: id }),
    });
    if (claude.owned) options.onProcess?.(claude.owned);
    const parts = { claude, listener, asking, screening, silence, marker: join(host.files, `${key}.open`) };
    const conversation = new Conversation(host, options, parts, emit);
    try {
      await conversation.begin(history);
      return conversation;
    } catch (error) {
      silence.abort();
      await claude.end();
      if (error instanceof Problem) throw error;
      throw new Problem(
        'failed',
        `Claude Code did not start (${claude.explain(error)}). Fix that, then resume the session.`,
      );
    }
  }

  private constructor(
    private readonly host: AgentHost,
    private readonly options: OpenOptions,
    private readonly parts: Parts,
    private readonly emit: Emit,
  ) {}

  async send(message: OutgoingMessage): Promise<void> {
    const { claude, listener, screening } = this.parts;
    await listener.modes.keepUp(claude).catch((error) => {
      throw new Refusal(describeError(error));
    });
    screening.startOver();
    if (message.terms?.areNew) listener.untoldTerms = message.terms.text;
    this.write(message);
  }

  async steer(message: OutgoingMessage): Promise<void> {
    if (this.parts.listener.turns.isRunning) this.write(message);
    else this.emit({ type: 'undelivered', message: message.id, cause: 'missed' });
  }

  /** It is followed like a message, as an interrupt can cancel it in the queue. */
  async compact(): Promise<void> {
    await this.send({ id: `compact:${randomUUID()}`, text: '/compact' });
  }

  async interrupt(): Promise<void> {
    const { wakeUps } = this.parts.listener;
    await this.halt();
    wakeUps.callOff(wakeUps.pending.map(({ id }) => id));
  }

  async stopBackground(id: string): Promise<void> {
    const { claude, listener } = this.parts;
    if (listener.wakeUps.pending.some((task) => task.id === id)) listener.wakeUps.callOff([id]);
    else await listener.tasks.stop(claude, id);
    listener.showBackground();
  }

  async configure(settings: Settings): Promise<void> {
    const { claude, listener } = this.parts;
    await listener.modes.apply(claude, settings);
    await listener.meter.measureContext(claude);
  }

  async commands(): Promise<AgentCommand[]> {
    const commands = await this.parts.claude.call((query) => query.supportedCommands());
    return z
      .array(AgentCommand)
      .parse(commands)
      .filter(({ name }) => !name.startsWith('_'));
  }

  mcpStatus(): Promise<McpStatus[]> {
    return mcpStatus(this.parts.claude);
  }

  async answer(key: string, decision: Decision): Promise<void> {
    this.parts.asking.answer(key, decision);
  }

  async close(): Promise<void> {
    const wasOpen = this.isOpen;
    this.isOpen = false;
    if (wasOpen) await waitAtMost(this.host.clock, STOP_WAIT_MS, this.halt());
    await this.end().finally(() => this.parts.silence.abort());
  }

  private write(message: OutgoingMessage): void {
    const { claude, listener } = this.parts;
    listener.turns.isInterrupted = false;
    claude.write(listener.deliveries.track(message));
  }

  /** Leaves its cron jobs, which come back when the conversation is resumed. */
  private async halt(): Promise<void> {
    const { claude, listener } = this.parts;
    listener.turns.isInterrupted = true;
    const hadSubagents = listener.tasks.workingSubagents > 0;
    // The SDK writes a message a moment after it takes it, and the interrupt must not get there first.
    await setImmediate();
    await claude.call((query) => query.interrupt({ cancelQueued: true, cancelLoopWakeups: true }));
    await listener.tasks.stopAll(claude);
    if (hadSubagents) await listener.meter.recount(claude);
  }

  private async begin(history: StoredConversation | null): Promise<void> {
    const { claude, listener, asking, marker } = this.parts;
    const { settings, unconfirmed, agentSessionId } = this.options;
    const { billing, jobs } = await greet(claude);
    if (!billing) throw new Problem('failed', LOGGED_OUT);
    this.emit({ type: 'identified', agentSessionId: listener.conversation });
    if (history) await listener.meter.resume(claude);
    await this.configure(settings);
    this.emit({ type: 'billing', billing });
    listener.wakeUps.replace(jobs);
    const lostGuards = !this.options.isSideCall && lostGuardsWarning(listener.modes.stack);
    for (const warning of [...profileWarnings(this.options.profile, listener.meter.size), lostGuards])
      if (warning) listener.warn(warning);

    listener.deliveries.reconcile(unconfirmed, history);
    // Only after a crash of the supervisor does the history hold anything that went unheard.
    const missed = existsSync(marker) ? history : null;
    for (const said of missed?.lastTurn ?? []) listener.transcript.add(said);
    // One that is started again for the schema of its very first message has lost nothing.
    const isUnused = this.options.schema !== undefined && this.options.knownUntil === undefined;
    if (agentSessionId && !history && !isUnused)
      listener.inform('Claude Code has no history of this session, so its context is empty.');
    writeFileSync(marker, '', { mode: 0o600 });

    listener.points.startAfter(history?.lastEntry ?? null);
    listener.points.report();
    this.isOpen = true;
    this.emit({ type: 'subagents', working: 0 });
    this.emit({
      type: 'opened',
      turn: missed && hasCompleted(missed) ? { status: 'completed' } : null,
      openRequests: asking.openRequests,
      hasBackgroundWork: false,
    });
    void listener.mcp.look(claude);
    void listener.listen(claude).then(
      () => this.lose('exited'),
      (error) => this.lose(error),
    );
  }

  private async lose(error: unknown): Promise<void> {
    if (!this.isOpen) return;
    this.isOpen = false;
    const reason = `Claude Code ended unexpectedly (${this.parts.claude.explain(error)}). Resume the session to go on.`;
    await this.end().catch((failure) =>
      this.host.log(`Cleaning up after Claude Code failed: ${stackOf(failure)}`),
    );
    this.emit({ type: 'lost', reason });
    this.parts.silence.abort();
  }

  private async end(): Promise<void> {
    const { claude, listener, marker } = this.parts;
    await claude.end();
    listener.modes.sandbox.placeholders.sweep();
    rmSync(marker, { force: true });
    if (listener.deliveries.unconfirmed.length === 0) return;
    const history = await readConversation(listener.conversation, this.options.environment);
    listener.deliveries.reconcile(listener.deliveries.unconfirmed, history);
  }
}

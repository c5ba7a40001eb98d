import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { AgentCommand } from '../../model/agent.ts';
import type { Decision } from '../../model/decision.ts';
import { Problem } from '../../model/problem.ts';
import type { Settings } from '../../model/session.ts';
import { waitAtMost } from '../../system/clock.ts';
import { stackOf } from '../../system/log.ts';
import type { AgentHost, Connection, Emit, OpenOptions, OutgoingMessage } from '../contract.ts';
import { Asking } from './asking.ts';
import { greet, LOGGED_OUT } from './installation.ts';
import { launchOptions } from './launch.ts';
import { Listener } from './listener.ts';
import { ClaudeProcess } from './process.ts';
import { hasCompleted, readConversation, type StoredConversation } from './stored.ts';

const STOP_WAIT_MS = 3000;

interface Parts {
  claude: ClaudeProcess;
  listener: Listener;
  asking: Asking;
  /** Once aborted, no event gets out. */
  silence: AbortController;
  /** A file that exists while the connection is open, and so outlasts only a crash of the supervisor. */
  marker: string;
}

/** One session's connection to Claude Code, which lasts as long as its process. */
export class Conversation implements Connection {
  private isOpen = false;

  static async open(
    host: AgentHost,
    executable: string,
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
    const listener = new Listener(id, options, host.clock, emit);
    const asking = new Asking(
      { cwd, modes: listener.modes, nameOf: (task) => listener.tasks.nameOf(task) },
      emit,
    );
    const claude = await ClaudeProcess.start(host, key, {
      ...launchOptions(executable, options),
      ...asking.callbacks,
      ...(isResumed ? { resume: id } : { sessionId: id }),
    });
    const parts = { claude, listener, asking, silence, marker: join(host.files, `${key}.open`) };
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
    const { claude, listener } = this.parts;
    listener.turns.isInterrupted = false;
    claude.write(listener.deliveries.track(message));
  }

  async steer(message: OutgoingMessage): Promise<void> {
    if (this.parts.listener.turns.isRunning) await this.send(message);
    else this.emit({ type: 'undelivered', message: message.id, cause: 'missed' });
  }

  /** It is followed like a message, as an interrupt can cancel it in the queue. */
  async compact(): Promise<void> {
    await this.send({ id: `compact:${randomUUID()}`, text: '/compact' });
  }

  async interrupt(): Promise<void> {
    const { claude, listener } = this.parts;
    listener.turns.isInterrupted = true;
    const hadSubagents = listener.tasks.workingSubagents > 0;
    // The SDK writes a message a moment after it takes it, and the interrupt must not get there first.
    await setImmediate();
    await claude.call((query) => query.interrupt({ cancelQueued: true }));
    await listener.tasks.stopAll(claude);
    if (hadSubagents) await listener.meter.recount(claude);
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

  async answer(key: string, decision: Decision): Promise<void> {
    this.parts.asking.answer(key, decision);
  }

  async close(): Promise<void> {
    const wasOpen = this.isOpen;
    this.isOpen = false;
    if (wasOpen) await waitAtMost(this.host.clock, STOP_WAIT_MS, this.interrupt());
    await this.end().finally(() => this.parts.silence.abort());
  }

  private async begin(history: StoredConversation | null): Promise<void> {
    const { claude, listener, asking, marker } = this.parts;
    const { settings, unconfirmed, agentSessionId } = this.options;
    if (!(await greet(claude)).isLoggedIn) throw new Problem('failed', LOGGED_OUT);
    this.emit({ type: 'identified', agentSessionId: listener.conversation });
    if (history) await listener.meter.resume(claude);
    await this.configure(settings);
    this.checkProfile();

    listener.deliveries.settle(unconfirmed, history);
    // Only after a crash of the supervisor does the history hold anything that went unheard.
    const missed = existsSync(marker) ? history : null;
    for (const said of missed?.lastTurn ?? []) listener.transcript.add(said);
    if (agentSessionId && !history)
      listener.inform('Claude Code has no history of this session, so its context is empty.');
    writeFileSync(marker, '', { mode: 0o600 });

    this.isOpen = true;
    this.emit({ type: 'subagents', working: 0 });
    this.emit({
      type: 'opened',
      turn: missed && hasCompleted(missed) ? { status: 'completed' } : null,
      openRequests: asking.openRequests,
      hasBackgroundWork: false,
    });
    void listener.listen(claude).then(
      () => this.lose('exited'),
      (error) => this.lose(error),
    );
  }

  private checkProfile(): void {
    const { tier, contextWindow } = this.options.profile;
    const { listener } = this.parts;
    if (tier && !['fast', 'default'].includes(tier)) {
      listener.warn(
        `Claude Code has no tier "${tier}", so the session goes on with the default tier. Use "fast".`,
      );
    }
    const { size } = listener.meter;
    if (contextWindow && contextWindow !== size) {
      listener.warn(
        `Claude Code refused a context window of ${contextWindow} tokens, and uses ${size}. Correct the profile.`,
      );
    }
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
    rmSync(marker, { force: true });
    if (listener.deliveries.unconfirmed.length === 0) return;
    const history = await readConversation(listener.conversation, this.options.environment);
    listener.deliveries.settle(listener.deliveries.unconfirmed, history);
  }
}

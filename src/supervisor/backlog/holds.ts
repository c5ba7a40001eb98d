/** What keeps tasks from starting, apart from their order and their places. One of these lasts for one decision. */
import type { BacklogRecord, TaskRecord } from '../../model/backlog-record.ts';
import { describeFew, formatMoment } from '../../model/format.ts';
import type { Session } from '../../model/session.ts';
import { lostNames } from '../environment/variables.ts';
import type { Choice } from '../profiles/choice.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import type { Loaders } from './loaders.ts';
import type { Hold } from './policy/schedule.ts';

/** Nothing tells when memory comes free, so that alone is looked at again, and only while it holds a task. */
const MEMORY_LOOK_MS = 5000;
/** How long a limit is taken to last if the agent names no time. */
const UNKNOWN_LIMIT_MS = 15 * 60_000;

export class Holds {
  /** When the first of those that were met may have lifted. */
  liftsAt = Number.POSITIVE_INFINITY;
  private readonly found = new Map<string, Hold | undefined>();

  constructor(
    private readonly supervisor: Supervisor,
    private readonly loaders: Loaders,
    private readonly minFreeMb: number,
  ) {}

  on(backlog: BacklogRecord, task: TaskRecord): Hold | undefined {
    const key = `${backlog.id}/${task.loader}/${task.draft.run.agent}`;
    if (!this.found.has(key))
      this.found.set(key, this.byPerson(backlog) ?? this.byAgent(backlog, task) ?? this.byMemory());
    return this.found.get(key);
  }

  private byPerson({ isStopped }: BacklogRecord): Hold | undefined {
    const { grants, phase } = this.supervisor;
    if (isStopped)
      return { reason: 'The supervisor was stopped. `reeve resume --all` goes on.', needsPerson: true };
    if (grants.paused) return { reason: 'All is paused. `reeve unpause` goes on.', needsPerson: true };
    return phase === 'serving' ? undefined : { reason: "Waits for the supervisor's restart." };
  }

  private byAgent(backlog: BacklogRecord, { loader, draft }: TaskRecord): Hold | undefined {
    const choices = this.supervisor.options.catalog.choices();
    const choice = choices.find((each) => nameOf(each) === draft.run.agent);
    // Its start says what is wrong.
    if (!choice) return undefined;
    const lost = lostNames(this.loaders.variablesOf(backlog, loader)) ?? [];
    const login = lost.filter(
      (name) => choice.agent.loginVariables?.test(name) && !choice.profile.env?.[name],
    );
    if (login.length > 0) {
      const cure = 'Run `reeve resume --all` in a shell that has it, or load the task again.';
      return { reason: `${describeFew(login)} went down with a supervisor. ${cure}`, needsPerson: true };
    }

    const until = this.heldUntil(choice, choices, []);
    if (until === undefined) return undefined;
    this.liftsAt = Math.min(this.liftsAt, until);
    return { reason: `${nameOf(choice)} is at its usage limit. Waits until ${formatMoment(until)}.` };
  }

  /** A task whose fallback is free starts, and moves there as any session does, with the same care for its access. */
  private heldUntil(choice: Choice, choices: Choice[], passed: Choice[]): number | undefined {
    const until = this.limitOf(choices.filter((other) => accountOf(other) === accountOf(choice)).map(nameOf));
    if (until === undefined) return undefined;
    const name = this.supervisor.options.catalog.fallbackOf(nameOf(choice));
    const fallback = choices.find((other) => nameOf(other) === name && !passed.includes(other));
    // A session that stands at the limit was refused by its fallback, as the next would be.
    const isStuck = this.sessions().some((each) => each.watch?.limit && each.profile === choice.profileName);
    if (!fallback || isStuck) return until;
    const later = this.heldUntil(fallback, choices, [...passed, choice]);
    return later && Math.min(until, later);
  }

  /** Until when the account of these agents and profiles is at its limit, by its latest turn and by its reports. */
  private limitOf(names: string[]): number | undefined {
    const { rateLimits, options } = this.supervisor;
    const [latest] = this.sessions()
      .flatMap(signsOf)
      .filter(({ name }) => names.includes(name))
      .sort((a, b) => b.at - a.at || b.until - a.until);
    const reported = names
      .flatMap((name) => rateLimits.get(name) ?? [])
      .map(({ usedPercent, isOverage, resetsAt }) =>
        usedPercent >= 100 && !isOverage ? (resetsAt ?? 0) : 0,
      );
    const until = Math.max(latest?.until ?? 0, ...reported);
    return until > options.clock.now() ? until : undefined;
  }

  private sessions(): Session[] {
    return this.supervisor.runners.awake().map(({ record }) => record.session);
  }

  private byMemory(): Hold | undefined {
    const { freeMemory, clock } = this.supervisor.options;
    if (!freeMemory || this.minFreeMb === 0 || !(freeMemory() < this.minFreeMb * 2 ** 20)) return undefined;
    this.liftsAt = Math.min(this.liftsAt, clock.now() + MEMORY_LOOK_MS);
    return {
      reason: `Waits for memory: less than backlog.min_free_memory_mb, ${this.minFreeMb} MB, is free.`,
    };
  }
}

export function nameOf({ agent, profileName }: Choice): string {
  return profileName ?? agent.name;
}

/** Profiles of one agent share its login, unless they have a home or variables of their own. */
function accountOf({ agent, home, profile }: Choice): string {
  return JSON.stringify([agent.name, home, profile.env ?? {}]);
}

/** What a session has last seen of each account that it used. */
function signsOf({ agent, profile, watch, lastTurn, fallbacks = [] }: Session) {
  const limit = (name: string, at: number, resetsAt: number | null) => ({
    name,
    at,
    until: resetsAt ?? at + UNKNOWN_LIMIT_MS,
  });
  const signs = fallbacks.map(({ from, at, resetsAt }) => limit(from, at, resetsAt));
  const [name, at] = [profile ?? agent, lastTurn?.endedAt ?? 0];
  if (watch?.limit) return [...signs, limit(name, at, watch.limit.resetsAt)];
  return lastTurn?.status === 'completed' ? [...signs, limit(name, at, 0)] : signs;
}

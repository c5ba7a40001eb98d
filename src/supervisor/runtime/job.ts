/** Work beside a session's agent. It follows from the record alone, so a new supervisor simply starts it again. */
import type { AgentEvent } from '../../agents/contract.ts';
import type { FullRecord } from '../../model/run.ts';
import type { Reducer, Step } from '../step/step.ts';
import type { LiveSession } from './live-session.ts';

/** The table in features.ts must have each of these. */
export type JobName =
  | 'goal-time'
  | 'goal-checks'
  | 'goal-freshness'
  | 'run-deadline'
  | 'run-preparation'
  | 'run-goal'
  | 'run-answer'
  | 'run-receipt'
  | 'silence'
  | 'turn-limit'
  | 'stop-confirmation'
  | 'limit-reset'
  | 'fallback'
  | 'output-limit'
  | 'browser-capture'
  | 'pick'
  | 'child-work'
  | 'worktree-set-up'
  | 'change-count'
  | 'pull-request'
  | 'checkpoint'
  | 'checkpoint-wait'
  | 'take-back'
  | 'person-command'
  | 'rewind'
  | 'review'
  | 'landing'
  | 'hidden-placeholders'
  | 'session-folders'
  | 'new-settings'
  | 'commondir-watch'
  | 'mcp-cause';

/** What a job is handed as it starts. All of it ends once the job is no longer due. */
export interface Job {
  readonly live: LiveSession;
  readonly signal: AbortSignal;
  apply(reducer: Reducer): void;
  /** A job has one alarm, and this replaces the last. */
  at(time: number, ring: () => void): void;
  /** Before each event is recorded. Deltas come by here too, so it must be quick. */
  hear(listener: (event: AgentEvent) => void): void;
}

export interface DueJob {
  /** It is started once for as long as its key stays due, and again only if the store failed it. */
  key?: string | number;
  /** It keeps no session from going dormant, so a new supervisor starts it only once the session is asked for. */
  canWait?: boolean;
  start(job: Job): void | Promise<void>;
  /** Puts any other failure on record. Without it, that is logged. */
  failed?(step: Step, error: unknown): void;
}

export interface JobKind<Name extends JobName = JobName> {
  name: Name;
  /** Pure and quick, as it is asked after every step. */
  due(record: FullRecord): DueJob | DueJob[] | false | null | undefined;
}

export type JobTable = { [Name in JobName]: JobKind<Name> };

export function defineJob<Name extends JobName>(name: Name, due: JobKind['due']): JobKind<Name> {
  return { name, due };
}

/** Takes a step at that time. Every step has the policies look at the clock, so it needs no reducer. */
export function alarm(time: number, reducer: Reducer = () => {}): DueJob {
  return { key: time, start: (job) => job.at(time, () => job.apply(reducer)) };
}

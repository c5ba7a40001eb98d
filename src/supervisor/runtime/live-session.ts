/** A session as its jobs and its features see it, and what they may use. */

import type { Checkpoints } from '../../checkpoints/checkpoints.ts';
import type { Paths } from '../../config/paths.ts';
import type { Checkout } from '../../git/git.ts';
import type { Journal } from '../../git/journal.ts';
import type { RunGit } from '../../git/run-git.ts';
import type { Alert } from '../../model/alert.ts';
import type { OverviewChange } from '../../model/overview.ts';
import type { FullRecord } from '../../model/run.ts';
import type { Session } from '../../model/session.ts';
import type { Store } from '../../store/store.ts';
import type { Clock } from '../../system/clock.ts';
import type { Environment } from '../../system/environment.ts';
import type { Log } from '../../system/log.ts';
import type { Processes } from '../../system/processes.ts';
import type { Queues } from '../../system/queues.ts';
import type { Environments } from '../environment/environments.ts';
import type { AgentCatalog } from '../profiles/catalog.ts';
import type { Reducer } from '../step/step.ts';
import type { Origin, SupervisorPhase } from '../step/surroundings.ts';
import type { Attachments } from './attachments.ts';
import type { GrantBook } from './grant-book.ts';
import type { Transcripts } from './transcripts.ts';

/** What a supervisor is given. */
export interface GivenServices {
  store: Store;
  catalog: AgentCatalog;
  attachments: Attachments;
  checkpoints: Checkpoints;
  journal: Journal;
  runGit: RunGit;
  processes: Processes;
  /** An empty directory for model calls that should see no project. */
  scratch: string;
  /** Where they are made, unless the config names a place. */
  worktrees: string;
  /** What the adapters and the sandbox keep beyond the supervisor's life. */
  agentFiles: string;
  /** Reeve's own files, which no mode lets an agent edit unasked. */
  ownDirectories: string[];
  /** Kept apart from the store. It also signs the proofs of sessions that delegate. */
  fingerprintKey: string;
  /** By these, a program that an agent starts finds this supervisor. */
  paths: Pick<Paths, 'home' | 'state'>;
  clock: Clock;
  log: Log;
  newId(): string;
  /** In bytes. Without it, memory is never short. */
  freeMemory?(): number;
  alert(alert: Alert, session: Pick<Session, 'agent' | 'cwd'>): void;
}

export interface Services extends GivenServices {
  transcripts: Transcripts;
  grants: GrantBook;
  environments: Environments;
  queues: Queues;
  phase(): SupervisorPhase;
  sessions(): Session[];
  /** Nothing for a session that is removed or set aside. */
  live(id: string): LiveSession | undefined;
  draftsChanged(): void;
  /** A step of the session is on record. */
  committed(session: string): void;
  lacksPlace(record: FullRecord): boolean;
  publish(changes: OverviewChange[]): void;
}

export interface LiveSession {
  readonly record: FullRecord;
  readonly services: Services;
  /** What all that runs for it gets. */
  environment(): Environment;
  /** The same for another agent or profile: without what its own profile adds, such as an account. */
  environmentForOthers(): Environment;
  checkout(): Checkout;
  origin(): Origin;
  /** Throws if the reducer refuses or the store fails, and then nothing has happened. */
  apply(reducer: Reducer): void;
  /** For what has happened already and cannot be refused. If the store fails, it waits in order and is tried again. */
  applyInTurn(reducer: Reducer): void;
  /** Resolves when the agent has been told all that the steps so far want it told. */
  effectsDone(): Promise<void>;
  /** Resolves once the record meets the condition, which may be at once. */
  until(condition: (record: FullRecord) => boolean): Promise<void>;
}

/** What works for a session beside its agent, and what it may use. */
import type { AgentEvent } from '../../agents/contract.ts';
import type { Alert } from '../../model/alert.ts';
import type { OverviewChange, SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import type { Store } from '../../store/store.ts';
import type { Clock } from '../../system/clock.ts';
import type { Environment } from '../../system/environment.ts';
import type { Log } from '../../system/log.ts';
import type { Processes } from '../../system/processes.ts';
import type { Environments } from '../environment/environments.ts';
import type { AgentCatalog } from '../profiles/catalog.ts';
import type { Reducer } from '../step/step.ts';
import type { Tally } from '../work/changes.ts';
import type { Attachments } from './attachments.ts';
import type { GrantBook } from './grant-book.ts';
import type { Transcripts } from './transcripts.ts';

export interface Services {
  store: Store;
  transcripts: Transcripts;
  catalog: AgentCatalog;
  grants: GrantBook;
  environments: Environments;
  attachments: Attachments;
  processes: Processes;
  tally: Tally;
  /** An empty directory for model calls that should see no project. */
  scratch: string;
  ownDirectories: string[];
  clock: Clock;
  log: Log;
  newId(): string;
  publish(changes: OverviewChange[]): void;
  alert(alert: Alert, session: Session): void;
}

/** A session as those see it who work beside its agent. */
export interface LiveSession {
  readonly record: SessionRecord;
  /** What all that runs for it gets. */
  environment(): Environment;
  /** The same for another agent or profile: without what its own profile adds, such as an account. */
  environmentForOthers(): Environment;
  applyInTurn(reducer: Reducer): void;
}

/** Keeps timers and side work in line with a session's record. What it finds goes back through reducers. */
export interface Attendant {
  /** After every step, the one that recovers the session included. */
  sync(): void;
  /** Before the event is recorded. Deltas come by here too, so it must be quick. */
  hear?(event: AgentEvent): void;
  stop(): void;
}

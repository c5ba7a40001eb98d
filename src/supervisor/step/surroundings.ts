import type { WatchdogConfig } from '../../config/schema.ts';
import type { Capabilities } from '../../model/capabilities.ts';
import type { Decision, LedgerEntry } from '../../model/decision.ts';
import type { Goal } from '../../model/goal.ts';
import type { Grant } from '../../model/grant.ts';
import type { ItemContent } from '../../model/item.ts';
import type { FullRecord, SettingsPins } from '../../model/run.ts';
import type { Session, Settings } from '../../model/session.ts';
import type { Spent } from '../../model/spending.ts';
import type { EndedTurn } from '../../model/turn.ts';
import type { TurnRecord } from '../../model/turn-record.ts';

/** While a restart waits, no turn begins that it would have to wait for. */
export type SupervisorPhase = 'serving' | 'restart-waits' | 'ending';

/** All that a reducer may know beyond the session's record. */
export interface Surroundings {
  now: number;
  newId(): string;
  phase: SupervisorPhase;
  /** Without the person's own commands, which do not end with a turn or a link. */
  runningItems: ItemContent[];
  origin(): Origin;
  grantSnapshot(): GrantSnapshot;
  setup(): AgentSetup;
  /** As its agent would find them there now. It reads many files. */
  settingsPins(cwd: string): SettingsPins;
  parentsAuthority(): Session['authority'];
  /** It reads a file, so it is called only when something has happened that depends on it. */
  watchdogs(): WatchdogConfig;
  /** It works on a task, whose backlog has no place free for it. */
  lacksPlace(record: FullRecord): boolean;
  /** It reads a file. */
  takesCheckpoints(): boolean;
  /** The agent or profile that its profile names for a usage limit. It reads a file too. */
  fallback(): string | undefined;
  /** Their names. Null if it has no variables of its own. */
  lostVariables(): string[] | null;
  earlierDecision(key: string): LedgerEntry | undefined;
  /** Held answers by their requests' keys, as the ledger keeps no secret. After a crash the agent asks for that again. */
  answersInMemory: Map<string, Decision>;
  counter(name: string): Spent;
  storedItem(id: string): ItemContent | undefined;
  archivedGoals(): Goal[];
  /** Those that ended before this step, in a session that a run started. */
  endedTurns(): EndedTurn[];
  /** As they were before this step. */
  turnCount(): number;
  turnRecord(number: number): TurnRecord | undefined;
}

/** Where a request comes from. */
export interface Origin {
  session: string;
  /** Of a child. The deny grants of its parent hold for it too. */
  parent?: string;
  /** The session's directory, with links resolved. */
  dir: string;
  /** The repository that the session began in. */
  firstRepo: string;
  /** The same, or null if the directory is no longer in it. */
  repo: string | null;
  /** The root of its working tree, or outside git the directory. */
  root: string;
  /** Reeve's own files and the agent's home, with links resolved. */
  guardedPlaces: string[];
  /** What `~` means to its shell. */
  home: string | undefined;
  /** Its shell would look in other places for the folder that a `cd` names. */
  hasCdPath: boolean;
  realPath(path: string): string | null;
  entriesIn(folder: string): { name: string; isDirectory(): boolean; isSymbolicLink(): boolean }[];
  /** Of a file that can be pinned. */
  digestOf(path: string): string | null;
  /** The path, and the same place in the other working trees of its repository. */
  inEveryCheckout(path: string): string[];
}

export interface GrantSnapshot {
  grants: readonly Grant[];
  paused: boolean;
  now: number;
  /** The first pinned file that is no longer what it was. */
  changedPin(grant: Grant): string | undefined;
}

export interface Trust {
  /** The repository, or outside git the directory. */
  place: string;
  /** Its own settings that need trust. */
  untrusted: string[];
  /** What the person said about it before. */
  earlier: LedgerEntry['decision'] | undefined;
}

/** How the session's agent would be started now. */
export interface AgentSetup {
  /** From its profile. */
  defaults: Settings;
  /** A digest of the rest of its profile. */
  profile: string;
  capabilities: Capabilities;
  /** The variables to store, and digests of all that the agent would get: now, and if none had been lost. */
  environment(): { stored: Record<string, string>; now: string; whole: string };
  trust(): Trust;
}

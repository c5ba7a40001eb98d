const KIB = 1024;
const MIB = 1024 * KIB;

/** Every bound on size that a person can meet. docs/limits.md lists them. */
export const LIMITS = {
  /** Characters in a message, a draft, an answer or the reason for a denial. */
  messageLength: MIB,
  /** Characters in a command of the person's, kept of its output, and told to the agent of all such output at once. */
  commandLength: 32 * KIB,
  commandOutputLength: 256 * KIB,
  toldOutputLength: 32 * KIB,
  /** Bytes in one attached image, and in all the images of a message. */
  imageBytes: 5 * MIB,
  messageImageBytes: 10 * MIB,
  messageImages: 20,
  /** Characters of a diff that is sent for review. */
  reviewDiffLength: 200 * KIB,
  reviewRounds: 10,
  /** For each round. */
  reviewMinutes: 20,
  reviewFindings: 20,
  findingLength: 1000,
  /** Bytes of a session's diff, and of one file that is compared line by line. */
  diffBytes: 32 * MIB,
  diffFileBytes: 8 * MIB,
  /** Changed files of a session that are compared with those of the others. */
  listedFiles: 500,
  /** Changed files that are listed for one turn, and characters of its message. */
  turnFiles: 200,
  turnMessageLength: 500,
  /** Stored sessions listed for each agent, and the latest items brought in with one. */
  importableSessions: 500,
  importedItems: 10_000,
  /** Undelivered messages of one session. */
  outboxMessages: 200,
  /** Open requests of one session. */
  openRequests: 200,
  /** Events of one session that wait in memory while the store cannot be written. */
  unrecordedEvents: 10_000,
  activeGrants: 5000,
  grantDays: 366,
  grantUses: 100_000,
  /** Bytes in a file that a grant pins. */
  pinBytes: 16 * MIB,
  pinnedSettingsFiles: 5000,
  /** Characters in a goal's objective, and in one of its criteria. */
  objectiveLength: 20_000,
  criterionLength: 2000,
  goalCriteria: 20,
  goalDays: 14,
  goalTurns: 10_000,
  /** Characters kept of a check's output, or of the reviewer's reason. */
  evidenceLength: 4 * KIB,
  /** Entries in one page of the ledger. */
  ledgerPage: 500,
  backlogTasks: 5000,
  /** Tasks that one session delegates in all, and characters of a child's answer that reach it. */
  children: 50,
  childAnswerLength: 32 * KIB,
  hosts: 50,
  nameLength: 60,
  /** Characters stored of an item's text or output; past it, the middle is left out. */
  itemLength: 8 * MIB,
  /** Characters of an item's text, output or diffs that clients get unless they ask for it whole. */
  itemPreviewLength: 64 * KIB,
  /** Items in one page of a transcript. */
  pageItems: 200,
  /** Hits that one search returns. */
  searchHits: 500,
  /** Bytes in a file that a person writes for Reeve. */
  userFileBytes: 64 * KIB,
  backlogFileBytes: 4 * MIB,
  /** Levels of tables and lists in such a file. */
  nesting: 100,
  /** Bytes of a store whose every page is checked at each start. */
  checkedStoreBytes: 8 * MIB,
  /** Bytes in one record from an agent. */
  agentRecordBytes: 64 * MIB,
  /** Bytes in one call to the supervisor. */
  callBytes: 16 * MIB,
  /** Bytes that may wait for a slow client before it gets a new snapshot instead. */
  clientBacklogBytes: 4 * MIB,
  /** Bytes in a log file before it is rotated. One older file is kept. */
  logBytes: 8 * MIB,
  /** Days after its last line at which a log is removed. */
  logDays: 30,
} as const;

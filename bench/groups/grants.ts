/** Judging a request among 1,000 grants, all for its own directory, with 100,000 entries in the ledger. */
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LedgerEntry } from '../../src/model/decision.ts';
import { fileChange, wholeFileDiff } from '../../src/model/file-change.ts';
import type { GrantDraft } from '../../src/model/grant.ts';
import { LIMITS } from '../../src/model/limits.ts';
import type { RequestContent } from '../../src/model/request.ts';
import type { Store } from '../../src/store/store.ts';
import { toGrant } from '../../src/supervisor/grants/from-draft.ts';
import type { Group } from '../rig/figures.ts';
import { interleave, percentile } from '../rig/samples.ts';
import { openTimedSupervisor } from '../rig/timed-supervisor.ts';

const GRANTS = 1000;
const LEDGER_ENTRIES = 100_000;
const PAST_SESSIONS = 100;
const REQUESTS_PER_RUN = 500;
const PINS = { 'package.json': 2000, 'package-lock.json': 200_000 };

const NEEDED: GrantDraft[] = [
  { cover: { type: 'command', command: 'npm test' } },
  { cover: { type: 'prefix', command: 'git log' } },
  { cover: { type: 'prefix', command: 'head' } },
  { cover: { type: 'edit', glob: 'src/**/*.ts' } },
  { cover: { type: 'command', command: 'npm run build' }, pins: Object.keys(PINS) },
];

export const grants: Group = async (stage, runs) => {
  const dir = stage.project;
  mkdirSync(join(dir, 'src'));
  for (const [name, bytes] of Object.entries(PINS)) writeFileSync(join(dir, name), 'x'.repeat(bytes));

  const supervisor = await openTimedSupervisor(stage);
  // The grants that are needed come last, so that no search ends early.
  const drafts = [
    ...Array.from({ length: GRANTS - NEEDED.length }, (_, index) => otherGrant(index)),
    ...NEEDED,
  ];
  for (const draft of drafts) {
    const limits = { forMs: 3_600_000, uses: draft.deny ? undefined : LIMITS.grantUses };
    supervisor.grants.add([toGrant({ ...draft, ...limits }, { id: randomUUID(), dir, now: Date.now() })]);
  }

  const common = { reason: null, extras: [] };
  const run = (command: string): RequestContent => ({ ...common, kind: 'command', command, cwd: dir });
  const diff = wholeFileDiff('add', 'export const line = true;\n'.repeat(50));
  const files = ['a.ts', 'b.ts', 'c.ts'].map((name) =>
    fileChange({ path: join(dir, 'src', name), change: 'add', movedTo: null, diff }),
  );
  const cases: { name: string; content: RequestContent; ends: LedgerEntry['decision'] }[] = [
    { name: 'a covered command', content: run('npm test'), ends: 'approved' },
    { name: 'a chain of three', content: run('npm test && git log --oneline | head -5'), ends: 'approved' },
    { name: 'an edit of three files', content: { ...common, kind: 'edit', files }, ends: 'approved' },
    { name: 'a command with two pins', content: run('npm run build'), ends: 'approved' },
    { name: 'an uncovered command', content: run('npm publish'), ends: 'withdrawn' },
  ];
  fillLedger(supervisor.store, (await supervisor.raise(run('npm test'))).entry);

  const timesOf = await interleave(runs * REQUESTS_PER_RUN, cases, async ({ name, content, ends }) => {
    const { ms, entry } = await supervisor.raise(content);
    if (entry.decision !== ends) throw new Error(`Expected ${name} to be ${ends}, not ${entry.decision}.`);
    return ms;
  });
  return cases.map((subject) => ({
    name: `Judging ${subject.name}, p99, ms`,
    reeve: percentile(timesOf(subject), 99),
    target: { atMost: 5 },
  }));
};

/** Of every ten: three commands, two prefixes, two globs, a tool, and two denials. */
function otherGrant(index: number): GrantDraft {
  const place = index % 10;
  if (place < 3) return { cover: { type: 'command', command: `npm run task-${index}` } };
  if (place < 5) return { cover: { type: 'prefix', command: `git show v${index}` } };
  if (place < 7) return { cover: { type: 'edit', glob: `packages/p${index}/**/*.ts` } };
  if (place < 8) return { cover: { type: 'tool', tool: `server.tool-${index}` } };
  if (place < 9) return { deny: true, cover: { type: 'prefix', command: `git push remote-${index}` } };
  return { deny: true, cover: { type: 'edit', glob: `secrets/s${index}/**` } };
}

function fillLedger(store: Store, model: LedgerEntry): void {
  store.transaction('crash', () => {
    for (let index = 0; index < LEDGER_ENTRIES; index += 1) {
      const id = randomUUID();
      const session = index % PAST_SESSIONS === 0 ? model.request.session : `past-${index % PAST_SESSIONS}`;
      store.ledger.append({ ...model, request: { ...model.request, id, session, key: id, item: id } });
    }
  });
}

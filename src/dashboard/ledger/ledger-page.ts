/** The ledger: a list, newest first, or one entry whole. Older entries come as the cursor nears them. */

import type { Params } from '../../api/methods.ts';
import { LedgerEntry, type LedgerRow } from '../../model/decision.ts';
import { formatMoment } from '../../model/format.ts';
import { hostOf } from '../../model/host.ts';
import type { Overview } from '../../model/overview.ts';
import { cleanLine, reveal } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  WATCHING,
  WATCHING_ALL,
  withFocus,
} from '../core/action.ts';
import { type Change, call } from '../core/change.ts';
import { after, type Errand, soon } from '../core/errand.ts';
import { inside } from '../core/layout.ts';
import { keyOf } from '../core/lookup.ts';
import { bodyOf, type Page } from '../core/page.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { describeGrant } from '../grants/wording.ts';
import { DECIDERS, entryRow } from '../inbox/decision-row.ts';
import { recordedLines } from '../inbox/request-lines.ts';
import { isAnyConnected, isConnected, pathThere, whoIsAway } from '../machines/machines.ts';
import { listBody, scrolledBy, type TextBody, textBody } from '../widgets/body.ts';
import { labelled } from '../widgets/indent.ts';
import { bodyHeight, motions, type PagingVerb } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';

declare module '../core/view.ts' {
  interface PageStates {
    ledger: {
      query: LedgerQuery;
      entries: readonly LedgerRow[];
      hasOlder: boolean;
      /** How things stood when the newest entries were asked for. */
      asOf: Overview | null;
      index: number;
      /** Null in the list, and a line of the entry that is open. */
      scroll: number | null;
    };
  }
  interface ActionIds {
    ledger: PagingVerb | 'open' | 'expand' | 'whose' | 'by' | 'close';
  }
}

interface LedgerQuery {
  /** Null for all sessions, and for whoever decided. Confined commands would bury the rest, so only `mode` lists them. */
  session: string | null;
  by: LedgerRow['by'] | null;
}

const ROOMY_COLUMNS = 80;
const REFRESH_MS = 1000;
const BATCH_ENTRIES = 200;
/** More than a window holds, so that none is ever shown half empty. */
const ENTRIES_AHEAD = 100;

function ledgerFocus(query: LedgerQuery): FocusOn<'ledger'> {
  return { type: 'ledger', query, entries: [], hasOlder: true, asOf: null, index: 0, scroll: null };
}

function canReadLedger(scene: Scene, { session }: LedgerQuery): boolean {
  return session === null ? isAnyConnected(scene) : isConnected(scene, hostOf(session));
}

function readOlder(
  scene: Scene,
  { query, entries, asOf, hasOlder, index }: FocusOn<'ledger'>,
): Errand | null {
  if (!hasOlder || entries.length - index >= ENTRIES_AHEAD || !canReadLedger(scene, query)) return null;
  return soon(
    entries,
    call('ledger/list', batchOf(query, entries.at(-1)?.seq), {
      done({ view: { focus } }, older) {
        if (focus.type !== 'ledger' || focus.entries !== entries) return {};
        const hasOlder = older.length === BATCH_ENTRIES;
        return {
          focus: { ...focus, entries: [...entries, ...older], hasOlder, asOf: asOf ?? scene.source.overview },
        };
      },
      failed: ({ view }) => (view.focus.type === 'ledger' ? { focus: PANE } : {}),
    }),
  );
}

/** No event tells of a new entry, but its request changes a session. Far down the list, none would be in sight. */
function readNewest(scene: Scene, { query, asOf, index }: FocusOn<'ledger'>): Errand | null {
  const { overview } = scene.source;
  if (asOf === null || asOf === overview || index >= ENTRIES_AHEAD || !canReadLedger(scene, query))
    return null;
  const answered = ({ view: { focus } }: Scene, newest: LedgerRow[] | null): Change =>
    focus.type === 'ledger' && focus.query === query
      ? { focus: { ...(newest ? withNewest(focus, newest) : focus), asOf: overview } }
      : {};
  return after(
    REFRESH_MS,
    asOf,
    call('ledger/list', batchOf(query), {
      done: answered,
      // Nobody asked for it, so its failure is no news.
      failed: (later) => ({ ...answered(later, null), notice: later.view.notice }),
    }),
  );
}

/** The cursor stays on its entry, except at the top of the list. With hosts, a `seq` differs from call to call. */
function withNewest(focus: FocusOn<'ledger'>, entries: LedgerRow[]): FocusOn<'ledger'> {
  const picked = focus.entries[focus.index];
  const index =
    focus.index === 0 && focus.scroll === null
      ? 0
      : entries.findIndex(({ request, at }) => request.id === picked?.request.id && at === picked.at);
  return index < 0 ? focus : { ...focus, entries, index, hasOlder: entries.length === BATCH_ENTRIES };
}

function batchOf({ session, by }: LedgerQuery, before?: number): Params<'ledger/list'> {
  return {
    limit: BATCH_ENTRIES,
    session: session ?? undefined,
    by: by ?? undefined,
    withoutConfined: by === null,
    before,
  };
}

function ledgerBody(scene: Scene, focus: FocusOn<'ledger'>): TextBody {
  const { query, entries, hasOlder, index, scroll } = focus;
  const { body } = layoutOf(scene);
  const width = inside(scene.size.columns);
  const entry = entries[index];
  const whose = query.session === null ? 'all sessions' : recordOf(scene, query.session)?.session.name;
  const head = [
    [
      span('Ledger', theme.strong),
      span(`  ${query.by ? `by ${DECIDERS[query.by]} · ` : ''}${cleanLine(whose ?? 'a removed session')}`),
      span(entry ? `  ${index + 1} of ${entries.length}${hasOlder ? '+' : ''}` : '', theme.quiet),
      span(query.by === null && scroll === null ? confinedHint(scene) : '', theme.quiet),
    ],
  ];
  if (!entry) {
    const waiting = canReadLedger(scene, query)
      ? 'Loading…'
      : `It loads once ${whoIsAway(hostOf(query.session ?? ''))} is back.`;
    const text = hasOlder ? waiting : 'No such decisions. What an agent does without asking is not recorded.';
    return textBody(head, wrap([span(text, theme.quiet)], width), 0, body);
  }
  if (scroll !== null) return textBody(head, wholeEntry(scene, entry, width), scroll, body);
  return listBody(head, { entries, index, rowsEach: 1 }, (row) => [entryRow(row, width - 2)], body);
}

function confinedHint(scene: Scene): string {
  const key = keyOf(scene, 'ledger.by');
  if (scene.size.columns < ROOMY_COLUMNS) return '';
  return `  sandboxed commands are hidden${key && ` · ${key} finds them`}`;
}

function wholeEntry(scene: Scene, entry: LedgerRow, width: number): Line[] {
  const { request, decision, by, reply, at, sessionName, cwd } = entry;
  const grants = entry.grants?.map((id) => {
    const grant = scene.source.overview?.grants?.find((known) => known.id === id);
    return grant ? `${describeGrant(grant)} (${id})` : id;
  });
  const answers =
    reply?.type === 'answer' ? reply.answers.map((values) => values.join(', ')).join('\n') : null;
  const facts = {
    decided: `${decision} by ${DECIDERS[by]}, ${formatMoment(at)}`,
    session: `${sessionName}, in ${pathThere(scene, request.session, cwd)}`,
    answer: decision === 'answered' && !reply ? 'a secret, not stored' : answers,
    reason: reply?.type === 'deny' ? reply.reason : null,
    edited: reply?.type === 'approve' && reply.command ? reveal(reply.command) : null,
    grant: grants?.join('\n'),
    fact: entry.fact,
    asked: request.whyAsked?.text,
    outcome: entry.outcome ?? (decision === 'approved' ? 'not known' : null),
    digest: request.digest,
  };
  return [
    ...Object.entries(facts).flatMap(([label, text]) => labelled(label.padEnd(7), text ?? null, width)),
    [],
    ...recordedLines(scene, request, width),
  ];
}

const OPEN_LEDGER: Action = {
  id: 'ledger.open',
  keys: ['L'],
  title: 'Ledger: what was decided, and by whom',
  serves: WATCHING,
  caution: 'last',
  palette: true,
  // A summary of the time away is about all sessions, and leads here.
  run: ({ view }) => ({
    focus: ledgerFocus({ session: view.absence.summary ? null : view.selected, by: null }),
  }),
};

function move(scene: Scene, distance: number): ActionResult {
  const { focus } = scene.view;
  if (focus.type !== 'ledger') return {};
  if (focus.scroll === null)
    return { focus: { ...focus, index: clamp(focus.index + distance, 0, focus.entries.length - 1) } };
  return { focus: { ...focus, scroll: scrolledBy(scene, distance) } };
}

function isListing({ view: { focus } }: Scene): boolean {
  return focus.type === 'ledger' && focus.scroll === null;
}

const LEDGER: ActionGroup = {
  title: 'Ledger',
  serves: WATCHING,
  actions: [
    {
      id: 'ledger.expand',
      keys: ['enter'],
      title: 'Show the whole entry, or the list again',
      hint: (scene) => (isListing(scene) ? 'open' : null),
      run: withFocus('ledger', (_, focus) =>
        focus.entries.length > 0
          ? { focus: { ...focus, scroll: focus.scroll === null ? 0 : null } }
          : 'There are no entries.',
      ),
    },
    {
      id: 'ledger.whose',
      keys: ['tab'],
      title: 'Switch between the selected session and all',
      serves: WATCHING_ALL,
      hint: ({ view: { focus } }) => (focus.type === 'ledger' && focus.query.session ? 'all' : 'session'),
      applies: isListing,
      run: withFocus('ledger', ({ view: { selected } }, { query }) =>
        selected === null
          ? 'No session is selected.'
          : { focus: ledgerFocus({ ...query, session: query.session === null ? selected : null }) },
      ),
    },
    {
      id: 'ledger.by',
      keys: ['b'],
      title: 'Filter by who decided: you, a grant, the mode, the agent or its reviewer',
      hint: 'by whom',
      applies: isListing,
      run: withFocus('ledger', (_, { query }) => {
        const deciders = [null, ...LedgerEntry.shape.by.options];
        return { focus: ledgerFocus({ ...query, by: deciders[deciders.indexOf(query.by) + 1] ?? null }) };
      }),
    },
    {
      id: 'ledger.read-on',
      keys: ['space'],
      title: 'Read on',
      hint: (scene) => (!isListing(scene) && bodyOf(scene)?.below ? 'read on' : null),
      run: (scene) => move(scene, bodyHeight(scene)),
    },
    ...motions('ledger', { unit: 'line', move }),
    {
      id: 'ledger.close',
      keys: ['escape', 'q'],
      title: 'Go back',
      hint: 'back',
      run: withFocus('ledger', (_, focus) => ({
        focus: focus.scroll === null ? PANE : { ...focus, scroll: null },
      })),
    },
  ],
};

export const ledgerPage: Page<'ledger'> = {
  keymaps: [{ groups: [LEDGER] }],
  openers: [OPEN_LEDGER],
  errands: { readOlder, readNewest },
  body: ledgerBody,
  wheel: { moves: 'ledger' },
};

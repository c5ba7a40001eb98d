/** All that one would ask about a session, on one page. */

import { formatClock, formatCostOf, formatTokens, formatTotal, shortPath } from '../../model/format.ts';
import { hostOf, qualified } from '../../model/host.ts';
import { describeRights } from '../../model/mode-wording.ts';
import { contextPercent, isSandboxed, type Session } from '../../model/session.ts';
import { backKey, WATCHING, withSession } from '../core/action.ts';
import { call, type Effect } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { isConnected, stateOf } from '../machines/machines.ts';
import { agentName, waitingChanges } from '../session/settings.ts';
import { STATE_WORDS } from '../session/states.ts';
import { type PagingVerb, paging } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';
import { type ReportRow, reportBody } from './report.ts';

declare module '../core/view.ts' {
  interface PageStates {
    /** `branch` is in words, once the supervisor has answered. */
    status: { session: string; scroll: number; branch: string | null };
  }
  interface ActionIds {
    status: PagingVerb | 'open' | 'close';
  }
}

const UNREPORTED = 'not reported yet';

function statusRows(scene: Scene, session: Session, branch: string | null): ReportRow[] {
  const { mode, context, billing, worktree } = session;
  const host = hostOf(session.id);
  const short = (path: string) => shortPath(path, { home: stateOf(scene, host).home });
  const changes = waitingChanges(session);
  const rows: (ReportRow | false)[] = [
    [
      'Agent',
      `${session.profile ? `${session.profile} (${session.agent})` : session.agent} · ${STATE_WORDS[session.state]}`,
    ],
    ['Model', mode ? `${mode.model}${mode.effort ? ` · ${mode.effort} effort` : ''}` : UNREPORTED],
    ...accessRows(session),
    changes !== '' && ['Next turn', changes, theme.attention],
    ['Directory', `${short(session.cwd)}${host ? ` on ${host}` : ''}`],
    mode !== null && mode.addDirs.length > 0 && ['Also in', mode.addDirs.map(short).join(', ')],
    [
      'Branch',
      `${branch ?? worktree?.branch ?? '…'}${worktree?.target ? ` · in a worktree, made from ${worktree.target}` : ''}`,
    ],
    [
      'Context',
      context
        ? `${formatTokens(context.used)} of ${formatTokens(context.size)} tokens (${contextPercent(context)}%)`
        : UNREPORTED,
    ],
    ['Spent', describeSpent(session)],
    ['Billed to', billing?.payer ?? UNREPORTED],
    billing?.warning !== undefined && ['', billing.warning, theme.attention],
    ['Usage limit', describeLimit(scene, session)],
  ];
  return rows.filter((row) => row !== false);
}

function accessRows(session: Session): ReportRow[] {
  const { mode } = session;
  if (!mode) return [['Access', UNREPORTED]];
  return [
    ['Access', `${describeRights(mode)}${mode.plan ? ' · plan mode' : ''}`],
    ['Commands', isSandboxed(session) ? 'run in a sandbox' : 'run with your rights'],
    ['Network', mode.network ? 'on' : 'off'],
  ];
}

function describeSpent({ tokens, costUsd, partialCost, capabilities }: Session): string {
  if (!tokens) return 'nothing yet';
  const noCost = capabilities.cost ? '' : ' · this agent reports no cost';
  return `${formatTotal(tokens)} tokens${costUsd === null ? noCost : ` · ${formatCostOf({ costUsd, partialCost })}`}`;
}

function describeLimit({ source, now }: Scene, session: Session): string {
  const account = qualified(hostOf(session.id), agentName(session));
  const limit = source.overview?.rateLimits.find(
    ({ agent, resetsAt }) => agent === account && (resetsAt === null || resetsAt > now),
  );
  if (!limit) return 'none reported';
  const used = limit.isOverage ? 'used up, in paid overage' : `${Math.round(limit.usedPercent)}% used`;
  return limit.resetsAt === null ? used : `${used} · resets ${formatClock(limit.resetsAt, now)}`;
}

function readBranch(session: string): Effect {
  const know = ({ view: { focus, notice } }: Scene, branch: string) => ({
    notice,
    ...(focus.type === 'status' && focus.session === session && { focus: { ...focus, branch } }),
  });
  return call(
    'work/branch',
    { session },
    {
      done: (scene, { branch }) => know(scene, branch ?? 'none'),
      failed: (scene, reason) => know(scene, recordOf(scene, session)?.session.worktree?.branch ?? reason),
    },
  );
}

export const statusPage: Page<'status'> = {
  keymaps: [
    {
      groups: [
        {
          title: 'Status',
          serves: WATCHING,
          actions: [...paging('status'), backKey('status.close', 'Go back')],
        },
      ],
    },
  ],
  openers: [
    {
      id: 'status.open',
      keys: [],
      title: 'Status: its model, access, branch, context, cost and limits',
      serves: WATCHING,
      palette: true,
      run: withSession((_, { session }) => ({
        focus: { type: 'status', session: session.id, scroll: 0, branch: null },
      })),
    },
  ],
  errands: {
    readBranch: (scene, { session }) => (isConnected(scene) ? soon(session, readBranch(session)) : null),
  },
  body(scene, focus) {
    const session = recordOf(scene, focus.session)?.session;
    return reportBody(scene, focus, {
      title: 'Status of',
      rows: session ? statusRows(scene, session, focus.branch) : [],
    });
  },
  wheel: { moves: 'status' },
};

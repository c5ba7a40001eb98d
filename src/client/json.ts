/** What commands print as JSON, and the typed client returns. Programs rely on these fields: add to them, and never take one away. */

import type { BackgroundTask } from '../model/background.ts';
import type { TaskStatus } from '../model/backlog.ts';
import type { LedgerRow } from '../model/decision.ts';
import { unifiedDiff } from '../model/file-change.ts';
import { budgetUsed, changedNothing, type Goal } from '../model/goal.ts';
import { resultOf } from '../model/goal-wording.ts';
import { type Grant, grantState } from '../model/grant.ts';
import { hostOf } from '../model/host.ts';
import type { Item } from '../model/item.ts';
import type { Landing } from '../model/landing.ts';
import type { Message } from '../model/message.ts';
import type { PullRequest } from '../model/pull-request.ts';
import { repoOf } from '../model/repository.ts';
import type { Request } from '../model/request.ts';
import type { ReviewRounds } from '../model/review-rounds.ts';
import type { RunReceipt } from '../model/run.ts';
import { isSandboxed, type Session } from '../model/session.ts';

export function sessionJson(session: Session) {
  const { id, name, agent, profile, cwd, state, activity, failure, unread, createdAt } = session;
  const { mode, context, tokens, costUsd, subagents, worktree, work } = session;
  return {
    id,
    name,
    host: hostOf(id),
    agent,
    profile,
    cwd,
    repo: repoOf(session),
    parent: session.parent ?? null,
    state,
    activity,
    failure,
    unread,
    archived: session.archived ?? false,
    pinned: session.pinned ?? false,
    createdAt,
    mode: mode && { ...mode, sandboxed: isSandboxed(session) },
    browser: session.settings.browser,
    context,
    tokens,
    costUsd,
    partialCost: session.partialCost,
    subagents,
    goal: session.goal ? goalJson(session.goal) : null,
    ownership: session.ownership,
    runsIn: session.elsewhere?.where ?? null,
    agentSessionId: session.agentSessionId,
    worktree: worktree ? { path: worktree.path, branch: worktree.branch, target: worktree.target } : null,
    changes: work ? { added: work.added, removed: work.removed, files: work.files } : null,
    review: session.reviewRounds ? reviewJson(session.reviewRounds) : null,
    pullRequests: session.pullRequests ?? [],
    landing: session.landing ? landingJson(session.landing) : null,
    landed: session.landed ? { ...session.landed, pullRequest: session.landed.pullRequest ?? null } : null,
    pullRequest: session.pullRequest ? pullRequestJson(session.pullRequest) : null,
    stalledSince: session.watch?.stalledSince ?? null,
    limit: session.watch?.limit ?? null,
    fallbacks: session.fallbacks ?? [],
    background: (session.background ?? []).map(backgroundJson),
    billedTo: session.billing?.payer ?? null,
    lostVariables: session.lostVariables ?? [],
  };
}

function landingJson({ target, phase, queuedAt, handBacks, result }: Landing) {
  return {
    target,
    phase,
    queuedAt,
    handBacks,
    outcome: result?.outcome ?? null,
    reason: result?.reason ?? null,
  };
}

function pullRequestJson({ url, number, state, head, checks, review, hasConflicts }: PullRequest) {
  return { url, number, state, head, checks, review, hasConflicts };
}

export function backgroundJson({ id, kind, text, at, repeats }: BackgroundTask) {
  return { id, kind, text, at: at ?? null, repeats: repeats ?? false };
}

export function goalJson(goal: Goal) {
  const { id, objective, state, reason, turns, budget, sandboxed, pins, follows, createdAt, endedAt } = goal;
  const criteria = goal.criteria.map((criterion, index) => {
    const { passed = null, exitCode = null, evidence = null, at = null } = resultOf(goal, index) ?? {};
    return { ...criterion, passed, exitCode, evidence, at };
  });
  const used = budgetUsed(goal, Date.now());
  return {
    id,
    objective,
    state,
    stale: goal.stale ?? false,
    changedNothing: changedNothing(goal),
    partialCost: goal.spent.partialCost,
    reason,
    turns,
    criteria,
    budget,
    used,
    sandboxed,
    pins,
    follows,
    createdAt,
    endedAt,
  };
}

export function messageJson({ id, text, delivery, mode, note, from, effort }: Message) {
  return { id, text, delivery, mode, note, from: from ?? 'person', effort };
}

export function requestJson({ key, item, blocking, withinMode, askedByRule, isFixed, ...request }: Request) {
  return request.kind === 'edit' ? { ...request, diff: unifiedDiff(request.files) } : request;
}

export function grantJson(grant: Grant) {
  return {
    ...grant,
    repo: grant.repo ?? null,
    always: grant.always ?? false,
    state: grantState(grant, Date.now()),
  };
}

export function ledgerJson({ request, reply, seq, grants = [], fact, repo, ...entry }: LedgerRow) {
  const { id, session, kind, summary, digest } = request;
  return {
    request: id,
    session,
    kind,
    summary,
    digest,
    ...entry,
    repo: repo ?? null,
    grants,
    fact: fact ?? null,
    reply,
    content: requestJson(request),
  };
}

export function itemJson({ session, seq, ...item }: Item) {
  return item;
}

export function reviewJson({
  wishes,
  phase,
  outcome,
  round,
  findings,
  handedOver = [],
  reason,
}: ReviewRounds) {
  return {
    reviewer: wishes.agent,
    phase,
    outcome,
    rounds: round,
    findings,
    earlierFindings: handedOver,
    reason,
  };
}

export function receiptJson({
  structured,
  answer,
  request,
  decisions,
  grants,
  goal,
  ...receipt
}: RunReceipt) {
  const output: unknown = structured && answer !== undefined ? JSON.parse(answer) : null;
  return {
    ...receipt,
    answer: answer ?? null,
    output,
    request: request ? requestJson(request) : null,
    decisions: decisions.map(ledgerJson),
    grants: grants.map((grant) => ({ ...grantJson(grant), used: (grant.uses ?? 0) - (grant.usesLeft ?? 0) })),
    goal: goal && goalJson(goal),
  };
}

export function taskJson({ id, state, session, after, reason, spent, ...task }: TaskStatus) {
  const { backlog, title, agent, land, commit, startedAt, endedAt } = task;
  return {
    id,
    state,
    session,
    after,
    reason,
    backlog,
    title,
    agent,
    land,
    commit,
    ...spent,
    startedAt,
    endedAt,
  };
}

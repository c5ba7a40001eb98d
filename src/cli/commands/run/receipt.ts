/** A receipt as it is printed. */

import { plural } from '../../../model/format.ts';
import { describeCover } from '../../../model/grant.ts';
import type { RunReceipt } from '../../../model/run.ts';
import { totalOf } from '../../../model/spending.ts';
import { revealLine } from '../../../terminal/clean.ts';
import { table } from '../../core/table.ts';

export function usageText({ turns, usage: { tokens, costUsd, partialCost } }: RunReceipt): string {
  return [
    plural(turns.length, 'turn'),
    plural(totalOf(tokens), 'token'),
    ...(costUsd === null ? [] : [`$${costUsd.toFixed(2)}${partialCost ? ' (partial)' : ''}`]),
  ].join(', ');
}

export function receiptText(receipt: RunReceipt): string {
  const { id, state, sessionName, agent, cwd } = receipt;
  const { attempts, stages, turns, messages, decisions, grants, goal } = receipt;
  const time = (at: number) => new Date(at).toISOString();
  const sections: Record<string, string[][]> = {
    Attempts: attempts.map((attempt) => [time(attempt.startedAt), attempt.state, attempt.reason ?? '']),
    Task: stages.map(({ kind, finished }) => [kind, finished ? 'finished' : 'not finished']),
    Turns: turns.map((turn) => [time(turn.startedAt), turn.purpose, turn.status, turn.cause ?? '']),
    Messages: messages.map(({ from, delivery, sha256 }) => [from, delivery, `sha256:${sha256}`]),
    Decisions: decisions.map(({ decision, by, request }) => [
      decision,
      `by ${by}`,
      revealLine(request.summary),
    ]),
    Grants: grants.map(({ id, cover, uses, usesLeft }) => [
      id,
      uses === null ? 'deny' : `${uses - (usesLeft ?? 0)} of ${uses} used`,
      revealLine(describeCover(cover)),
    ]),
    Goal: goal ? [[goal.state, goal.objective]] : [],
  };
  return [
    `Run ${id} · ${state} · ${usageText(receipt)}\n${sessionName} · ${agent} · ${cwd}`,
    ...Object.entries(sections)
      .filter(([, rows]) => rows.length > 0)
      .map(([title, rows]) => `${title}\n${table(rows).replace(/^/gm, '  ')}`),
    ...(receipt.answer === undefined ? [] : [`Answer\n${receipt.answer}`]),
  ].join('\n\n');
}

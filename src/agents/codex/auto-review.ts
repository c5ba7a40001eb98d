/** The verdicts of Codex's own reviewer, which decides under `--approvals auto` what would have been a request. */

import { z } from 'zod';
import { readableJson } from '../../model/readable-json.ts';
import type { RequestContent } from '../../model/request.ts';
import { unwrapShell } from '../../system/shell-wrapper.ts';
import type { AgentEvent } from '../contract.ts';
import { unknownRequest } from '../requests.ts';
import { toJson } from '../to-json.ts';
import type { AutoReview } from './protocol.ts';
import type { Thread } from './thread.ts';

const Action = z.discriminatedUnion('type', [
  z.object({ type: z.literal('command'), command: z.string(), cwd: z.string() }),
  z.object({ type: z.literal('writeStdin'), stdin: z.string(), cwd: z.string() }),
  z.object({ type: z.literal('applyPatch') }),
  z.object({ type: z.literal('networkAccess'), host: z.string() }),
  z.object({ type: z.literal('mcpToolCall'), server: z.string(), toolName: z.string() }),
  z.object({ type: z.literal('requestPermissions'), permissions: z.unknown() }),
]);

/** Null for a review that was broken off. One that runs out of time denies. */
export function verdictOf(thread: Thread, verdict: AutoReview): AgentEvent | null {
  const { reviewId, targetItemId, review } = verdict;
  if (!['approved', 'denied', 'timedOut'].includes(review.status)) return null;
  const why = review.rationale ?? (review.status === 'timedOut' ? 'It ran out of time.' : undefined);
  return {
    type: 'auto-decided',
    request: {
      key: `review:${reviewId}`,
      item: targetItemId ? thread.itemId(targetItemId) : undefined,
      content: { ...contentOf(thread, verdict), reason: why ? `Its reviewer: ${why}` : null },
      subagent: thread.subagent?.name ?? null,
      blocking: true,
    },
    decision: review.status === 'approved' ? { type: 'approve' } : { type: 'deny', reason: why },
  };
}

function contentOf(thread: Thread, { action: given, targetItemId }: AutoReview): RequestContent {
  const common = { reason: null, extras: [] };
  const action = Action.safeParse(given).data;
  const files = thread.edits.get(targetItemId ?? '');
  switch (action?.type) {
    case 'command':
      return { ...common, kind: 'command', command: unwrapShell(action.command), cwd: action.cwd };
    case 'writeStdin':
      return { ...common, kind: 'command', command: action.stdin.replace(/\n$/, ''), cwd: action.cwd };
    case 'networkAccess':
      return { ...common, kind: 'domain', domain: action.host };
    case 'mcpToolCall':
      return { ...common, kind: 'tool', tool: `${action.server}.${action.toolName}`, input: '' };
    case 'requestPermissions':
      return { ...common, kind: 'permission', permissions: [readableJson(toJson(action.permissions))] };
    default:
      return action && files ? { ...common, kind: 'edit', files } : unknownRequest(given.type, given);
  }
}

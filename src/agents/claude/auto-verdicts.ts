/** What Claude Code's auto mode has decided without a request, for the ledger. */
import type { Decision } from '../../model/decision.ts';
import type { RequestContent } from '../../model/request.ts';
import type { Emit } from '../contract.ts';
import type { PermissionDenied, ResultNote } from './formats/protocol.ts';

/** Its classifier, or its rule that some changes in the session's directories need no review. */
const REVIEWERS = ['classifier', 'mode'];

export class AutoVerdicts {
  /** By call, as they were before they ran. */
  private readonly pending = new Map<string, { content: RequestContent; subagent: string | null }>();

  constructor(private readonly emit: Emit) {}

  leftToReviewer(call: string, content: RequestContent, subagent: string | null): void {
    this.pending.set(call, { content, subagent });
  }

  denied({ tool_use_id: call, decision_reason_type: by, decision_reason: reason }: PermissionDenied): void {
    if (by === 'classifier') this.report(call, { type: 'deny', reason });
  }

  /** An approval is told only with the call's result. */
  finished({ id, permission_decision: verdict }: ResultNote): void {
    if (verdict?.decision === 'accept' && REVIEWERS.includes(verdict.reason_type ?? ''))
      this.report(id, { type: 'approve' });
    this.pending.delete(id);
  }

  private report(call: string, decision: Decision): void {
    const known = this.pending.get(call);
    this.pending.delete(call);
    if (!known) return;
    this.emit({
      type: 'auto-decided',
      request: { key: call, item: call, ...known, blocking: true },
      decision,
    });
  }
}

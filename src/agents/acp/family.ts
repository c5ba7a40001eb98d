/** A session's transcript and those of the sub-agents that it has announced. */

import type { SubagentUpdate } from '@agentclientprotocol/sdk';
import type { ItemStatus } from '../../model/item.ts';
import type { Clock } from '../../system/clock.ts';
import type { Emit } from '../contract.ts';
import { type Subagent, subagentItem } from '../items.ts';
import { Transcript } from './transcript.ts';

interface Member extends Subagent {
  id: string;
  status: ItemStatus;
  transcript: Transcript;
}

export class Family {
  readonly root: Transcript;
  private readonly subagents = new Map<string, Member>();

  constructor(
    cwd: string,
    private readonly emit: Emit,
    private readonly clock: Clock,
  ) {
    this.root = new Transcript(null, cwd, emit, clock);
  }

  subagent(sessionId: string): Member | undefined {
    return this.subagents.get(sessionId);
  }

  get working(): string[] {
    return [...this.subagents.values()].filter(({ status }) => status === 'running').map(({ id }) => id);
  }

  announce(parentId: string, { sessionId: id, title, cwd, state }: SubagentUpdate): void {
    const parent = this.subagents.get(parentId);
    const subagent = this.subagents.get(id) ?? {
      id,
      parent: parent?.id ?? null,
      name: 'sub-agent',
      status: 'done',
      transcript: new Transcript(id, cwd ?? (parent?.transcript ?? this.root).cwd, this.emit, this.clock),
    };
    this.subagents.set(id, subagent);
    const status = state ? statusOf(state) : subagent.status;
    if (status !== 'running') subagent.transcript.endTurn(status === 'done' ? 'done' : 'interrupted');
    else if (subagent.status !== 'running') subagent.transcript.beginTurn();
    subagent.status = status;
    subagent.name = title ?? subagent.name;
    this.emit({ type: 'item', item: subagentItem(id, subagent, status) });
    this.emit({ type: 'subagents', working: this.working.length });
  }
}

function statusOf(state: NonNullable<SubagentUpdate['state']>): ItemStatus {
  if (state.state === 'running' || state.state === 'requires_action') return 'running';
  const stopReason = 'stopReason' in state ? state.stopReason : null;
  if (!stopReason || stopReason === 'end_turn') return 'done';
  return stopReason === 'cancelled' ? 'interrupted' : 'failed';
}

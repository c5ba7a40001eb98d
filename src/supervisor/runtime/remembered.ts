/** Which of a transcript's items are of the conversation as it stands, or as it stood before a turn. */
import type { Session } from '../../model/session.ts';
import type { TurnRecord } from '../../model/turn-record.ts';
import type { ItemSpan } from '../../store/items.ts';
import type { Store } from '../../store/store.ts';

/** All but what was rewound. */
export function standingSpan(store: Store, session: Session, before?: TurnRecord): ItemSpan {
  const isLeftOut = (turn: TurnRecord) =>
    (before && turn.number >= before.number) ||
    (isForgotten(turn) && !(before && wentTogether(turn, before)));
  const without = store.turns.of(session.id).filter(isLeftOut);
  // A turn that was imported or copied is named after its message, and its items name no turn.
  const beforeSeq = before && store.items.byId(session.id, before.id)?.seq;
  return { beforeSeq, until: before?.startedAt, without: without.map(({ id }) => id) };
}

/** The same, since the context was last cleared. */
export function rememberedSpan(store: Store, session: Session, before?: TurnRecord): ItemSpan {
  const { clearedBy } = before?.point ?? session;
  const notice = clearedBy ? store.items.byId(session.id, clearedBy) : undefined;
  const isEarlier = notice && (!before || notice.at <= before.startedAt);
  return { ...standingSpan(store, session, before), afterSeq: isEarlier ? notice.seq : undefined };
}

function isForgotten({ rewound }: TurnRecord): boolean {
  return rewound === 'both' || rewound === 'conversation';
}

/** A rewind moves the session to another conversation, so two turns of the same one had none between them. */
function wentTogether(earlier: TurnRecord, later: TurnRecord): boolean {
  return isForgotten(later) && earlier.point?.agentSessionId === later.point?.agentSessionId;
}

import type { Item } from '../../../src/model/item.ts';
import type { PastTurn } from '../../../src/model/past-turn.ts';
import type { RewindPreview } from '../../../src/model/rewind.ts';
import { START } from './fake-clock.ts';
import type { MemorySource } from './memory-source.ts';
import { said } from './samples.ts';

export function pastTurn(number: number, message: string, fields: Partial<PastTurn> = {}): PastTurn {
  return {
    number,
    id: `turn-${number}`,
    message,
    at: START,
    isRunning: false,
    files: [{ path: 'src/token.ts', change: 'update', added: 2, removed: 1 }],
    fileCount: 1,
    whyNoCheckpoint: null,
    rewound: null,
    ...fields,
  };
}

/** The person's message, which the agent took in before it reported the turn, and the answer. */
export function inTurn(session: string, number: number, message: string, answer: string): Item[] {
  return [
    { ...said(session, number * 10, message), kind: 'message', mode: 'follow-up' },
    { ...said(session, number * 10 + 1, answer), turn: `turn-${number}` },
  ];
}

export function preview(fields: Partial<RewindPreview> = {}): RewindPreview {
  return {
    digest: 'digest',
    turns: [],
    message: '',
    files: [
      { path: 'src/token.ts', change: 'update', added: 1, removed: 2, doubt: null },
      { path: 'notes.txt', change: 'add', added: 12, removed: 0, doubt: null },
      { path: 'src/skew.ts', change: 'delete', added: 0, removed: 30, doubt: null },
    ],
    commits: [],
    conversation: 'rewound',
    notes: [],
    isAtWork: false,
    ...fields,
  };
}

/** A rewind marks the turns, and puts the first one's message into the draft. */
export function serveTurns(
  source: MemorySource,
  turns: PastTurn[],
  fields: Partial<RewindPreview> = {},
): void {
  const { handlers } = source;
  let revision = 1;
  const previewOf = ({
    to,
    scope = 'both',
  }: {
    to?: number | 'undo' | undefined;
    scope?: string | undefined;
  }) => {
    const standing = turns.filter(({ rewound }) => rewound !== 'both');
    const taken =
      to === 'undo'
        ? turns.filter(({ rewound }) => rewound)
        : standing.filter(({ number }) => number >= (to ?? standing.at(-1)?.number ?? 0));
    const numbers = taken.map(({ number }) => number);
    return preview({
      digest: `${numbers} ${scope}`,
      turns: numbers,
      message: taken[0]?.message ?? '',
      ...(scope === 'files' && { conversation: 'kept' }),
      ...(scope === 'conversation' && { files: [] }),
      ...fields,
    });
  };
  handlers['turn/list'] = () => structuredClone(turns);
  handlers['rewind/preview'] = previewOf;
  handlers['rewind/apply'] = async (params) => {
    const { session, to, scope = 'both' } = params;
    const done = previewOf(params);
    for (const turn of turns)
      if (done.turns.includes(turn.number)) turn.rewound = to === 'undo' ? null : scope;
    if (to !== 'undo') await handlers['draft/save']?.({ key: session, text: done.message, replaces: '' });
    revision += 1;
    source.change({ type: 'session-changed', session, fields: { turnsRevision: revision } });
    return done;
  };
}

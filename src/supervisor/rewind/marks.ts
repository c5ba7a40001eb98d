/** Which parts of a turn are rewound. */
import type { RewindScope } from '../../model/past-turn.ts';
import type { TurnMark } from '../../model/rewind-record.ts';
import type { TurnRecord } from '../../model/turn-record.ts';

type Part = TurnMark['part'];

export function includes(scope: RewindScope | null, part: Part): boolean {
  return scope === 'both' || scope === part;
}

/** Those of which this part is not rewound. */
export function standing(turns: TurnRecord[], part: Part): TurnRecord[] {
  return turns.filter(({ rewound }) => !includes(rewound, part));
}

export function takingBack(turns: TurnRecord[], part: Part): TurnMark[] {
  return turns.map(({ number }) => ({ turn: number, part, isRewound: true }));
}

export function marked(turn: TurnRecord, { part, isRewound }: TurnMark): TurnRecord {
  const has = (which: Part) => (which === part ? isRewound : includes(turn.rewound, which));
  if (has('files')) return { ...turn, rewound: has('conversation') ? 'both' : 'files' };
  return { ...turn, rewound: has('conversation') ? 'conversation' : null };
}

export function turnsOf(marks: TurnMark[]): number[] {
  return [...new Set(marks.map(({ turn }) => turn))].sort((a, b) => a - b);
}

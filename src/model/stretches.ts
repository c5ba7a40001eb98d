/** A transcript cut into its turns, and the words that mark one as rewound. */

import type { Item } from './item.ts';
import type { PastTurn, RewindScope } from './past-turn.ts';

/** Consecutive items. Those between two turns, or of a turn that is not listed, have no `turn`. */
export interface Stretch {
  turn: PastTurn | undefined;
  items: readonly Item[];
}

export function stretchesOf(items: readonly Item[], turns: ReadonlyMap<string, PastTurn>): Stretch[] {
  const stretches: Stretch[] = [];
  let done = 0;
  for (let index = 0; index < items.length; index += 1) {
    const id = items[index]?.turn;
    const turn = id === undefined ? undefined : turns.get(id);
    if (!turn) continue;
    let start = index;
    // An agent may take a message in just before it reports the turn which that begins.
    while (start > done && items[start - 1]?.kind === 'message' && items[start - 1]?.turn === undefined)
      start -= 1;
    while (items[index + 1]?.turn === id) index += 1;
    if (start > done) stretches.push({ turn: undefined, items: items.slice(done, start) });
    done = index + 1;
    stretches.push({ turn, items: items.slice(start, done) });
  }
  return done < items.length ? [...stretches, { turn: undefined, items: items.slice(done) }] : stretches;
}

export function turnsById(turns: readonly PastTurn[]): ReadonlyMap<string, PastTurn> {
  return new Map(turns.map((turn) => [turn.id, turn]));
}

export const REWOUND_WORDS: Record<RewindScope, string> = {
  both: 'rewound',
  files: 'files rewound',
  conversation: 'conversation rewound',
};

/** A block of text for each item, with a mark before and after each turn that was rewound. */
export function blocksWithRewinds(
  items: readonly Item[],
  turns: readonly PastTurn[],
  blockOf: (item: Item) => string,
  markOf: (text: string) => string,
): string[] {
  return stretchesOf(items, turnsById(turns)).flatMap(({ turn, items: own }) => {
    const blocks = own.map(blockOf);
    if (!turn?.rewound) return blocks;
    const words = REWOUND_WORDS[turn.rewound];
    return [markOf(`Turn ${turn.number}: ${words}`), ...blocks, markOf(`End of turn ${turn.number}`)];
  });
}

/** Only an item of a rewound turn has `rewound`. */
export type MarkedItem = Item & { rewound?: RewindScope };

export function withRewinds(items: readonly Item[], turns: readonly PastTurn[]): MarkedItem[] {
  return stretchesOf(items, turnsById(turns)).flatMap(({ turn, items: own }) => {
    const rewound = turn?.rewound;
    return rewound ? own.map((item) => ({ ...item, rewound })) : own;
  });
}

/** What the diff is of: all the work, one turn, or all since the person last looked. */

import { isDeepStrictEqual } from 'node:util';
import { REWOUND_WORDS } from '../../model/stretches.ts';
import { type Action, type ActionResult, type Handler, withFocus } from '../core/action.ts';
import type { Effect } from '../core/change.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { machineInFocus, mayChange } from '../machines/machines.ts';
import { turnsOf } from '../turns/known-turns.ts';
import type { DiffFocus, DiffView } from './diff-view.ts';

const NO_CHECKPOINTS = 'Reeve has no checkpoints of this session.';

function hasTurns(scene: Scene, { session }: DiffFocus): boolean {
  return recordOf(scene, session)?.session.turnsRevision !== undefined;
}

/** Empty where there is nothing but all the work to show. */
export function describeSpan(scene: Scene, focus: DiffFocus): string {
  const { span, session } = focus;
  if (span === undefined) return hasTurns(scene, focus) ? 'all work' : '';
  if (span === 'unseen') return 'since you last looked';
  const { all } = turnsOf(scene.view, session);
  const rewound = all.find(({ number }) => number === span)?.rewound;
  return `turn ${span} of ${all.at(-1)?.number ?? span}${rewound ? `, ${REWOUND_WORDS[rewound]}` : ''}`;
}

function show(focus: DiffFocus, span: DiffView['span']): ActionResult {
  const start = { cursor: 0, top: 0, skipped: 0 };
  return { focus: { ...focus, ...start, span, flat: null, isLoading: true, error: null } };
}

/** Passes over the turns that changed nothing. All the work stands after the last. */
function stepTurn(step: -1 | 1): Handler {
  return withFocus('diff', (scene, focus) => {
    if (!hasTurns(scene, focus)) return NO_CHECKPOINTS;
    const { span } = focus;
    const from = typeof span === 'number' ? span : Number.POSITIVE_INFINITY;
    const numbers = turnsOf(scene.view, focus.session).all.flatMap((turn) =>
      turn.fileCount > 0 ? turn.number : [],
    );
    if (step > 0) {
      const later = numbers.find((number) => number > from);
      return span === undefined ? 'This is all the work.' : show(focus, later);
    }
    const earlier = numbers.findLast((number) => number < from);
    if (earlier !== undefined) return show(focus, earlier);
    return `No ${typeof span === 'number' ? 'earlier' : 'finished'} turn has changed a file.`;
  });
}

export type SpanVerb = 'earlier-turn' | 'later-turn' | 'unseen';

export const SPAN_KEYS: Action[] = [
  {
    id: 'diff.earlier-turn',
    keys: ['<'],
    spareKeys: [',', 'f7'],
    title: 'Show one turn: the last, or the one before',
    hint: ({ view: { focus } }) =>
      focus.type === 'diff' && typeof focus.span === 'number' ? 'earlier' : 'turn',
    run: stepTurn(-1),
  },
  {
    id: 'diff.later-turn',
    keys: ['>'],
    spareKeys: ['.', 'f8'],
    title: 'Show the next turn; past the last, all the work',
    hint: ({ view: { focus } }) => (focus.type === 'diff' && typeof focus.span === 'number' ? 'later' : null),
    run: stepTurn(1),
  },
  {
    id: 'diff.unseen',
    keys: ['u'],
    spareKeys: ['U', 'f6'],
    title: 'Show what is new since you last looked, or all the work again',
    hint: ({ view: { focus } }) => (focus.type === 'diff' && focus.span === 'unseen' ? 'all work' : 'new'),
    run: withFocus('diff', (scene, focus) =>
      hasTurns(scene, focus) ? show(focus, focus.span === 'unseen' ? undefined : 'unseen') : NO_CHECKPOINTS,
    ),
  },
];

/**
 * Runs as the diff closes, so that what is new stays new while it is read. The supervisor marks the files as they are
 * now, so nothing is marked if they have changed since they were shown.
 */
export function markSeen(scene: Scene, focus: DiffFocus): Effect | undefined {
  const { session, span, flat } = focus;
  if (!flat || typeof span === 'number' || !hasTurns(scene, focus)) return undefined;
  if (!mayChange(scene, machineInFocus(scene))) return undefined;
  return async ({ source }) => {
    try {
      const { files } = await source.call('work/diff', { session, span });
      if (isDeepStrictEqual(files, flat.files)) await source.call('turn/mark-seen', { session });
    } catch {
      // Without the mark the next diff only shows more, and says why if it cannot.
    }
    return undefined;
  };
}

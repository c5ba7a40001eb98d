/** The keys of the rewind: pick a turn and what of it, decide the files in doubt, and confirm. */

import type { RewindChoices } from '../../model/rewind.ts';
import { type Action, type ActionGroup, type ActionResult, type Handler, withFocus } from '../core/action.ts';
import { inside } from '../core/layout.ts';
import { bodyOf, type Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { clamp, nextAround } from '../core/steps.ts';
import { whenConnected } from '../machines/machines.ts';
import { openTopic } from '../palette/palette-page.ts';
import { scrolledBy } from '../widgets/body.ts';
import { bodyHeight } from '../widgets/motions.ts';
import { diffFocus } from '../work/diff-view.ts';
import { applyRewind, UNDER_WAY } from './apply.ts';
import { forkTopic } from './fork-at.ts';
import { doubtPlace, rewindBody, rewindShown, SCOPES } from './rewind-body.ts';
import {
  doubtsOf,
  isWaiting,
  pickedTurn,
  previewOf,
  type RewindFocus,
  readPreview,
  standingTurns,
  undecidedFiles,
} from './rewind-view.ts';
import { WAITING_KEYS } from './waiting.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    rewind:
      | Picking
      | Doubting
      | Waiting
      | 'open'
      | 'confirm'
      | 'interrupt'
      | 'read-on'
      | 'page-up'
      | 'refresh'
      | 'close';
  }
}

type Picking = 'up' | 'down' | 'scope' | 'undo' | 'diff' | 'fork';
type Waiting = 'cancel' | 'hurry' | 'leave';
type Doubting = 'keep' | 'restore' | 'restore-rest' | 'next-file' | 'previous-file';

function unlessSubmitted(run: (scene: Scene, focus: RewindFocus) => ActionResult): Handler {
  return withFocus('rewind', (scene, focus) => (focus.submitted ? UNDER_WAY : run(scene, focus)));
}

function withTurn(run: (scene: Scene, focus: RewindFocus, turn: number) => ActionResult): Handler {
  return unlessSubmitted((scene, focus) => {
    const turn = pickedTurn(scene, focus);
    return focus.isUndo || turn === undefined ? 'No turn is picked.' : run(scene, focus, turn);
  });
}

function ask(focus: RewindFocus, fields: Partial<RewindFocus>): ActionResult {
  return { focus: { ...focus, ...fields, refusal: null, scroll: 0 } };
}

function pick(step: -1 | 1): Handler {
  return withTurn((scene, focus, picked) => {
    const numbers = standingTurns(scene, focus).map(({ number }) => number);
    const turn =
      step < 0 ? numbers.findLast((other) => other < picked) : numbers.find((other) => other > picked);
    return turn === undefined ? `There is no ${step < 0 ? 'earlier' : 'later'} turn.` : ask(focus, { turn });
  });
}

/** Scrolls no further than it must, so that no row is passed unseen. */
function toDoubt(scene: Scene, focus: RewindFocus, index: number): RewindFocus {
  const moved = { ...focus, doubt: clamp(index, 0, doubtsOf(scene, focus).length - 1) };
  const { start, end } = doubtPlace(scene, moved, inside(scene.size.columns));
  const { top = 0, height = 1 } = bodyOf(scene) ?? {};
  return { ...moved, scroll: Math.min(start, Math.max(top, end - height)) };
}

function withDoubt(run: (scene: Scene, focus: RewindFocus, path: string) => RewindFocus): Handler {
  return unlessSubmitted((scene, focus) => {
    const file = doubtsOf(scene, focus)[focus.doubt];
    return file ? { focus: run(scene, focus, file.path) } : 'No file is in doubt.';
  });
}

/** A file that is out of sight is first brought into it. */
function choose(choice: RewindChoices[string]): Handler {
  return withDoubt((scene, focus, path) => {
    const inSight = toDoubt(scene, focus, focus.doubt);
    if (inSight.scroll !== bodyOf(scene)?.top) return inSight;
    return toDoubt(scene, { ...focus, choices: { ...focus.choices, [path]: choice } }, focus.doubt + 1);
  });
}

function page(direction: -1 | 1): Handler {
  return withFocus('rewind', (scene, focus) => ({
    focus: { ...focus, scroll: scrolledBy(scene, direction * bodyHeight(scene)) },
  }));
}

function confirmHint(scene: Scene): string | null {
  const { focus } = scene.view;
  if (focus.type !== 'rewind') return null;
  const verb = focus.isUndo ? 'undo' : 'rewind';
  return previewOf(scene, focus)?.isAtWork ? `wait and ${verb}` : verb;
}

/** Once all are decided, the footer needs the room for reading on. */
function whileInDoubt(hint: string): Action['hint'] {
  return (scene) => {
    const { focus } = scene.view;
    return focus.type === 'rewind' && undecidedFiles(scene, focus).length > 0 ? hint : null;
  };
}

const DECIDING: Action[] = [
  {
    id: 'rewind.confirm',
    keys: ['y'],
    sameKeysAs: 'approval.approve',
    title: 'Do what is shown, once no turn runs',
    hint: confirmHint,
    caution: 'decision',
    run: whenConnected(withFocus('rewind', (scene, focus) => applyRewind(scene, focus, false))),
  },
  {
    id: 'rewind.interrupt',
    keys: ['x'],
    spareKeys: ['X', 'f9'],
    title: 'Interrupt the running turn, and do what is shown',
    hint: 'interrupt it',
    caution: 'decision',
    run: whenConnected(withFocus('rewind', (scene, focus) => applyRewind(scene, focus, true))),
  },
  {
    id: 'rewind.keep',
    keys: ['l'],
    spareKeys: ['L', 'f5'],
    title: 'Leave this file in doubt as it is',
    hint: whileInDoubt('leave file'),
    run: choose('keep'),
  },
  {
    id: 'rewind.restore',
    keys: ['w'],
    spareKeys: ['W', 'f6'],
    title: 'Rewind this file in doubt too',
    hint: whileInDoubt('rewind file'),
    run: choose('restore'),
  },
  {
    id: 'rewind.restore-rest',
    keys: ['a'],
    spareKeys: [],
    title: 'Rewind all the files in doubt that are not decided yet',
    hint: whileInDoubt('rewind all'),
    caution: 'last',
    run: withDoubt((scene, focus) => {
      const rest = undecidedFiles(scene, focus).map(({ path }) => [path, 'restore'] as const);
      return { ...focus, choices: { ...focus.choices, ...Object.fromEntries(rest) } };
    }),
  },
  {
    id: 'rewind.next-file',
    keys: [']'],
    spareKeys: ['}'],
    title: 'To the next file in doubt',
    run: withDoubt((scene, focus) => toDoubt(scene, focus, focus.doubt + 1)),
  },
  {
    id: 'rewind.previous-file',
    keys: ['['],
    spareKeys: ['{'],
    title: 'To the previous file in doubt',
    hint: ({ view: { focus } }) => (focus.type === 'rewind' && focus.doubt > 0 ? 'file above' : null),
    run: withDoubt((scene, focus) => toDoubt(scene, focus, focus.doubt - 1)),
  },
  {
    id: 'rewind.read-on',
    keys: ['space', 'pagedown'],
    spareKeys: [],
    title: 'Read on',
    hint: (scene) => (bodyOf(scene)?.below ? 'read on' : null),
    run: page(1),
  },
  { id: 'rewind.page-up', keys: ['pageup'], spareKeys: [], title: 'Up one page', run: page(-1) },
];

const PICKING: Action[] = [
  {
    id: 'rewind.up',
    keys: ['k', 'up'],
    spareKeys: [],
    title: 'Pick the turn before',
    hint: 'earlier',
    caution: 'harmless',
    run: pick(-1),
  },
  {
    id: 'rewind.down',
    keys: ['j', 'down'],
    spareKeys: [],
    title: 'Pick the turn after',
    hint: 'later',
    caution: 'harmless',
    run: pick(1),
  },
  {
    id: 'rewind.undo',
    keys: ['u'],
    spareKeys: ['U', 'f7'],
    title: 'Undo the last rewind or discard instead, or go back to the turns',
    hint(scene) {
      const { focus } = scene.view;
      if (focus.type !== 'rewind') return null;
      if (focus.isUndo) return 'turns';
      return recordOf(scene, focus.session)?.session.rewinds ? 'undo' : null;
    },
    run: unlessSubmitted((_, focus) => ask(focus, { isUndo: !focus.isUndo })),
  },
  {
    id: 'rewind.fork',
    keys: ['F'],
    spareKeys: ['f', 'f8'],
    title: 'Fork before this turn into a worktree, on this agent or another…',
    hint: 'fork',
    caution: 'last',
    run: whenConnected(withTurn((_, { session }, turn) => openTopic(forkTopic(turn), session))),
  },
  {
    id: 'rewind.diff',
    keys: ['d'],
    spareKeys: ['D', 'f4'],
    title: 'Read the diff of this turn',
    hint: 'diff',
    caution: 'last',
    run: withTurn((_, focus, turn) => ({
      // A discard there changes what is to be rewound.
      focus: diffFocus(focus.session, turn, { ...focus, readings: focus.readings + 1 }),
    })),
  },
  {
    id: 'rewind.scope',
    keys: ['tab'],
    spareKeys: ['shift+tab'],
    title: 'Switch between both, only the files and only the conversation',
    run: withTurn((_, focus, turn) => ask(focus, { turn, scope: nextAround(SCOPES, focus.scope, 1) })),
  },
];

const REWIND_KEYS: ActionGroup = {
  title: 'Rewind',
  actions: [
    ...DECIDING,
    ...PICKING,
    {
      id: 'rewind.refresh',
      keys: ['r'],
      spareKeys: ['R', 'f3'],
      title: 'Look again',
      run: unlessSubmitted((_, focus) => ask(focus, { readings: focus.readings + 1 })),
    },
    {
      id: 'rewind.close',
      keys: ['escape', 'q'],
      spareKeys: [],
      title: 'Go back',
      hint: 'back',
      run: withFocus('rewind', (_, { from }) => ({ focus: from })),
    },
  ],
};

export const rewindPage: Page<'rewind'> = {
  keymaps: [{ groups: [REWIND_KEYS] }, { when: isWaiting, groups: [WAITING_KEYS] }],
  errands: { readPreview },
  body: rewindBody,
  shown: rewindShown,
  wheel: { moves: 'rewind', byEntry: true },
  keepsLastHint: true,
};

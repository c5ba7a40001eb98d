/** One machine's worktrees that no session has, and the work that was discarded there. */

import { formatMoment, plural, shortPath } from '../../model/format.ts';
import { qualified } from '../../model/host.ts';
import {
  DISCARDED_DAYS,
  type DiscardedWork,
  describeTeardown,
  type UnusedWorktree,
} from '../../model/work.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { keepEnd, wrap } from '../../terminal/wrap.ts';
import { confirm } from '../confirm/confirm-page.ts';
import { type ActionGroup, type ActionResult, backKey, type Handler, withFocus } from '../core/action.ts';
import { type Change, call, type Effect, notify } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import { inside } from '../core/layout.ts';
import type { Body, Page } from '../core/page.ts';
import { layoutOf, type Machine, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import type { Focus, FocusOn } from '../core/view.ts';
import {
  hasHosts,
  isConnected,
  machineName,
  nextMachine,
  selectedMachine,
  stateOf,
  whenConnected,
} from '../machines/machines.ts';
import { gapOf, listBody } from '../widgets/body.ts';
import { type MotionVerb, motions } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';

declare module '../core/view.ts' {
  interface PageStates {
    /** In place of the entries, why they are not known. Null while they are read. */
    worktrees: { machine: Machine; index: number; entries: Entry[] | string | null };
  }
  interface ActionIds {
    worktrees: MotionVerb | 'open' | 'prune' | 'remove' | 'restore' | 'machine' | 'close';
  }
}

type Entry = UnusedWorktree | DiscardedWork;
type WorktreesFocus = FocusOn<'worktrees'>;

const ROWS_EACH = 3;

function entriesOf({ entries }: WorktreesFocus): Entry[] {
  return Array.isArray(entries) ? entries : [];
}

function indexOf(focus: WorktreesFocus): number {
  return clamp(focus.index, 0, entriesOf(focus).length - 1);
}

function losesNothing(entry: Entry): boolean {
  return 'keptBecause' in entry && entry.keptBecause === null;
}

function know({ view }: Scene, machine: Machine, entries: WorktreesFocus['entries']): Change {
  const updated = (at: Focus): Focus => {
    if (at.type === 'worktrees') return at.machine === machine ? { ...at, entries } : at;
    return at.type === 'help' || at.type === 'confirm' ? { ...at, from: updated(at.from) } : at;
  };
  return { focus: updated(view.focus) };
}

function read({ machine }: WorktreesFocus): Effect {
  return call(
    'worktree/list',
    {},
    {
      on: machine,
      done: (scene, { worktrees, discarded }) => know(scene, machine, [...worktrees, ...discarded]),
      failed: (scene, reason) => ({ ...know(scene, machine, reason), notice: null }),
    },
  );
}

/** Reports what a call did, and reads the list again. */
function reporting<T>({ machine }: WorktreesFocus, describe: (result: T) => string) {
  return {
    on: machine,
    done: (scene: Scene, result: T) => ({
      ...know(scene, machine, null),
      ...notify('done', describe(result)),
    }),
    failed: (scene: Scene) => know(scene, machine, null),
  };
}

function describePruned(found: UnusedWorktree[]): string {
  const removed = found.filter(losesNothing).length;
  const kept = found.length - removed;
  return `Removed ${plural(removed, 'worktree')}${kept > 0 ? `, and kept ${kept}` : ''}.`;
}

function askToRemove(focus: WorktreesFocus, question: string, consequence: string, effect: Effect): Change {
  return confirm({
    answer: 'remove',
    subject: qualified(focus.machine, ''),
    from: focus,
    question: () => question,
    lines: (_, width) => wrap([span(consequence)], width),
    act: () => ({ effect }),
  });
}

function prune(_: Scene, focus: WorktreesFocus): ActionResult {
  const { length } = entriesOf(focus).filter(losesNothing);
  if (length === 0) return 'None can go without losing work.';
  const effect = call('worktree/prune', {}, reporting(focus, describePruned));
  return askToRemove(focus, `Remove ${plural(length, 'worktree')}?`, 'Those that hold work stay.', effect);
}

function remove(focus: WorktreesFocus, entry: Entry): ActionResult {
  if ('expiresAt' in entry) return 'It is discarded already.';
  const { path, keptBecause } = entry;
  const branch = revealLine(entry.branch);
  if (keptBecause === null) {
    const effect = call('worktree/prune', { path }, reporting(focus, describePruned));
    return askToRemove(focus, `Remove ${branch}?`, 'Its folder and branch go. No work is lost.', effect);
  }
  const effect = call(
    'worktree/discard',
    { path },
    reporting(focus, (discarded) => `Discarded ${branch}.${revealLine(describeTeardown(discarded))}`),
  );
  const consequence = `It goes although ${cleanLine(keptBecause)}. For ${DISCARDED_DAYS} days it can be brought back here.`;
  return askToRemove(focus, `Discard ${branch}?`, consequence, effect);
}

function restore(focus: WorktreesFocus, entry: Entry): ActionResult {
  if (!('expiresAt' in entry)) return 'It is not discarded.';
  const sequel = reporting(focus, ({ path }: { path: string }) => `It is back at ${path}.`);
  return { effect: call('worktree/restore', { name: entry.name }, sequel) };
}

function withEntry(run: (focus: WorktreesFocus, entry: Entry) => ActionResult): Handler {
  return whenConnected(
    withFocus('worktrees', (_, focus) => {
      const entry = entriesOf(focus)[indexOf(focus)];
      return entry ? run(focus, entry) : 'There is no worktree here.';
    }),
  );
}

const WORKTREES: ActionGroup = {
  title: 'Worktrees that no session has',
  actions: [
    {
      id: 'worktrees.prune',
      keys: ['P'],
      title: 'Remove all that hold no work',
      hint: 'prune',
      run: whenConnected(withFocus('worktrees', prune)),
    },
    {
      id: 'worktrees.remove',
      keys: ['D'],
      title: 'Remove this one, or discard it if it holds work',
      hint: 'remove',
      run: withEntry(remove),
    },
    {
      id: 'worktrees.restore',
      keys: ['R'],
      title: 'Bring discarded work back',
      hint: 'bring back',
      caution: 'alone',
      run: withEntry(restore),
    },
    {
      id: 'worktrees.machine',
      keys: ['tab'],
      title: 'Next machine',
      hint: 'machine',
      applies: hasHosts,
      run: withFocus('worktrees', (scene, { machine }) => opened(nextMachine(scene, machine, 1))),
    },
    ...motions('worktrees', {
      unit: 'worktree',
      move(scene, distance) {
        const { focus } = scene.view;
        if (focus.type !== 'worktrees') return {};
        return { focus: { ...focus, index: indexOf({ ...focus, index: indexOf(focus) + distance }) } };
      },
    }),
    backKey('worktrees.close', 'Go back'),
  ],
};

function opened(machine: Machine): Change {
  return { focus: { type: 'worktrees', machine, index: 0, entries: null } };
}

function rowsOf(entry: Entry, home: string | undefined, width: number): Line[] {
  const standing =
    'expiresAt' in entry
      ? span(`discarded, and kept until ${formatMoment(entry.expiresAt)}`, theme.quiet)
      : entry.keptBecause === null
        ? span('holds no work', theme.good)
        : span(cleanLine(entry.keptBecause), theme.attention);
  const path = keepEnd(revealLine(shortPath(entry.path, { home })), width);
  return [[span(revealLine(entry.branch), theme.strong)], [standing], [span(path, theme.quiet)]];
}

function body(scene: Scene, focus: WorktreesFocus): Body {
  const { machine, entries } = focus;
  const width = inside(scene.size.columns);
  const place = hasHosts(scene) ? ` · ${cleanLine(machineName(machine))}` : '';
  const head = [[span(WORKTREES.title, theme.strong), span(place, theme.quiet)], ...gapOf(scene)];
  const { body: height } = layoutOf(scene);
  if (!Array.isArray(entries) || entries.length === 0) {
    const waiting = isConnected(scene, machine) ? 'Looking…' : 'That machine is away.';
    const note = Array.isArray(entries) ? 'There are none.' : (entries ?? waiting);
    return { lines: [...head, ...wrap([span(cleanLine(note))], width)].slice(0, height) };
  }
  const { home } = stateOf(scene, machine);
  const list = { entries, index: indexOf(focus), rowsEach: ROWS_EACH };
  return listBody(head, list, (entry) => rowsOf(entry, home, Math.max(1, width - 2)), height);
}

export const worktreesPage: Page<'worktrees'> = {
  keymaps: [{ groups: [WORKTREES] }],
  openers: [
    {
      id: 'worktrees.open',
      keys: [],
      title: 'Worktrees that no session has, and discarded work',
      palette: true,
      run: (scene) => opened(selectedMachine(scene)),
    },
  ],
  errands: {
    read: (scene, focus) =>
      focus.entries === null && isConnected(scene) ? soon(focus.machine, read(focus)) : null,
  },
  machine: (_, { machine }) => machine,
  body,
  wheel: { moves: 'worktrees', byEntry: true },
};

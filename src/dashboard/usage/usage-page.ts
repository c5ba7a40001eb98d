import type { Source } from '../../api/source.ts';
import { describeError } from '../../model/problem.ts';
import { type ActionGroup, WATCHING, withFocus } from '../core/action.ts';
import { type Effect, notify } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { PANE } from '../core/view.ts';
import { hasHosts, isAnyConnected, isConnected } from '../machines/machines.ts';
import { type Paging, paging } from '../widgets/motions.ts';
import { showsBothTables, type UsageReport, usageBody } from './usage-body.ts';

declare module '../core/view.ts' {
  interface PageStates {
    usage: { by: 'turn' | 'day'; scroll: number; usage: UsageReport | null };
  }
  interface ActionIds {
    usage: Paging | 'open' | 'switch' | 'close';
  }
}

/** A call that names a session gives only the days of that one's machine. */
async function usageOf(source: Source, scene: Scene): Promise<UsageReport> {
  const { selected } = scene.view;
  if (selected === null || !isConnected(scene)) return source.call('usage/read', {});
  const own = source.call('usage/read', { session: selected });
  const [{ turns }, { days }] = await Promise.all([
    own,
    hasHosts(scene) ? source.call('usage/read', {}) : own,
  ]);
  return { turns, days };
}

export function readUsage(scene: Scene): Effect {
  return ({ source }) =>
    usageOf(source, scene).then(
      (usage) =>
        ({ view: { focus, selected } }: Scene) =>
          focus.type === 'usage' && selected === scene.view.selected ? { focus: { ...focus, usage } } : {},
      (error: unknown) =>
        ({ view }: Scene) => ({
          ...notify('failed', describeError(error)),
          ...(view.focus.type === 'usage' ? { focus: PANE } : {}),
        }),
    );
}

export const USAGE: ActionGroup = {
  title: 'Usage',
  serves: WATCHING,
  actions: [
    {
      id: 'usage.switch',
      keys: ['tab'],
      title: 'Switch between turns and days',
      hint: ({ view: { focus } }) => (focus.type === 'usage' && focus.by === 'turn' ? 'by day' : 'by turn'),
      run: withFocus('usage', (scene, focus) =>
        showsBothTables(scene)
          ? 'Both are shown.'
          : { focus: { ...focus, by: focus.by === 'turn' ? 'day' : 'turn', scroll: 0 } },
      ),
    },
    ...paging('usage', 'older'),
    {
      id: 'usage.close',
      keys: ['escape', 'u', 'q'],
      title: 'Close',
      hint: 'close',
      run: () => ({ focus: PANE }),
    },
  ],
};

export const usagePage: Page<'usage'> = {
  keymaps: [{ groups: [USAGE] }],
  openers: [
    {
      id: 'usage.open',
      keys: ['u'],
      title: 'Usage: tokens and cost, by turn and by day',
      serves: WATCHING,
      caution: 'last',
      palette: true,
      run: ({ view }) => ({
        focus: { type: 'usage', by: view.selected ? 'turn' : 'day', scroll: 0, usage: null },
      }),
    },
  ],
  errands: {
    read(scene) {
      const subject = JSON.stringify([scene.view.selected, scene.source.overview?.today, isConnected(scene)]);
      return isAnyConnected(scene) ? soon(subject, readUsage(scene)) : null;
    },
  },
  body: usageBody,
  wheel: { moves: 'usage' },
};

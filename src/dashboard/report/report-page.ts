/** What landed and what did not, on all machines: since the person went away, or over a stretch of time. */

import type { Report } from '../../model/report.ts';
import { DAY, HOUR } from '../../model/time-units.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { type ActionGroup, backKey, WATCHING_ALL, withFocus } from '../core/action.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import { inside } from '../core/layout.ts';
import type { Body, Page } from '../core/page.ts';
import { layoutOf, type Scene } from '../core/scene.ts';
import { nextAround } from '../core/steps.ts';
import { type Focus, type FocusOn, PANE } from '../core/view.ts';
import { isAnyConnected } from '../machines/machines.ts';
import { textBody } from '../widgets/body.ts';
import { type PagingVerb, paging } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';
import { reportLines } from './report-lines.ts';

declare module '../core/view.ts' {
  interface PageStates {
    /** In place of the report, why there is none. Null while it is read. */
    report: { stretch: Stretch; report: Report | string | null; scroll: number; from: Focus };
  }
  interface ActionIds {
    report: PagingVerb | 'open' | 'stretch' | 'close';
  }
}

const LENGTHS = {
  'the last 12 hours': 12 * HOUR,
  'the last 24 hours': 24 * HOUR,
  'the last 7 days': 7 * DAY,
};
type Stretch = 'your time away' | keyof typeof LENGTHS;

function stretchesOf({ view }: Scene): Stretch[] {
  const usual = ['the last 12 hours', 'the last 24 hours', 'the last 7 days'] as const;
  return view.absence.leftAt === undefined ? [...usual] : ['your time away', ...usual];
}

export function openReport(scene: Scene): Change {
  const [stretch = 'the last 12 hours'] = stretchesOf(scene);
  const from = scene.view.focus.type === 'backlog' ? scene.view.focus : PANE;
  return { focus: { type: 'report', stretch, report: null, scroll: 0, from } };
}

function read({ view, now }: Scene, stretch: Stretch): Effect {
  const since = stretch === 'your time away' ? (view.absence.leftAt ?? now) : now - LENGTHS[stretch];
  const know = ({ view: { focus, notice } }: Scene, report: Report | string): Change => ({
    notice,
    ...(focus.type === 'report' && focus.stretch === stretch && { focus: { ...focus, report } }),
  });
  return call('report/read', { since }, { done: know, failed: know });
}

const REPORT: ActionGroup = {
  title: 'Report',
  serves: WATCHING_ALL,
  actions: [
    ...paging('report'),
    {
      id: 'report.stretch',
      keys: ['tab'],
      title: 'Next stretch of time',
      hint: 'other times',
      run: withFocus('report', (scene, focus) => ({
        focus: {
          ...focus,
          stretch: nextAround(stretchesOf(scene), focus.stretch, 1),
          report: null,
          scroll: 0,
        },
      })),
    },
    backKey(
      'report.close',
      'Go back',
      withFocus('report', (_, { from }) => ({ focus: from })),
    ),
  ],
};

function body(scene: Scene, { stretch, report, scroll }: FocusOn<'report'>): Body {
  const width = inside(scene.size.columns);
  const waiting = isAnyConnected(scene) ? 'Loading…' : 'It loads once the supervisor is back.';
  const rows =
    report === null || typeof report === 'string'
      ? wrap([span(cleanLine(report ?? waiting), report ? theme.bad : theme.quiet)], width)
      : reportLines(report, width);
  return textBody([[span(`Report of ${stretch}`, theme.strong)]], rows, scroll, layoutOf(scene).body);
}

export const reportPage: Page<'report'> = {
  keymaps: [{ groups: [REPORT] }],
  openers: [
    {
      id: 'report.open',
      keys: ['B'],
      spareKeys: [],
      title: 'Report: what landed, what did not and why, and the cost',
      serves: WATCHING_ALL,
      caution: 'last',
      palette: true,
      run: openReport,
    },
  ],
  errands: {
    read: (scene, { stretch, report }) =>
      report === null && isAnyConnected(scene) ? soon(stretch, read(scene, stretch)) : null,
  },
  body,
  wheel: { moves: 'report' },
};

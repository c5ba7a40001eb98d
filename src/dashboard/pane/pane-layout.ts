/** Shares out a pane: a heading, the transcript, what happens next, and the outbox. */

import type { Line } from '../../terminal/styled.ts';
import { inside } from '../core/layout.ts';
import { keyOf } from '../core/lookup.ts';
import { oncePer } from '../core/memo.ts';
import { goalPaneLines } from '../goals/summary.ts';
import { backgroundLines } from '../session/background.ts';
import { gapIn } from '../widgets/body.ts';
import { workLines } from '../work/summary.ts';
import { headingLines } from './heading.ts';
import { outboxLines } from './outbox-lines.ts';
import type { Pane } from './pane.ts';
import { statusLines } from './status.ts';

interface PaneLayout {
  /** Of the text, inside the margins. */
  width: number;
  heading: Line[];
  transcriptRows: number;
  status: Line[];
  outbox: Line[];
}

export const paneLayout = oncePer((pane: Pane): PaneLayout => {
  if (pane.settled) return paneLayout(pane.settled);
  const { scene, record, size } = pane;
  const { rows } = size;
  const width = inside(size.columns);
  if (!record) return { width, heading: [], transcriptRows: rows, status: [], outbox: [] };

  const share = (fraction: number) => Math.floor(rows * fraction);
  const outbox = outboxLines(pane, record, width, share(pane.focused === 'outbox' ? 0.7 : 0.34));
  const { goal } = record.session;
  // In a short window, the goal's row takes the place of what the session has spent.
  const heading = headingLines(pane, record.session, width, Math.min(goal && rows < 12 ? 2 : 6, share(0.3)));
  if (goal) {
    const height = Math.min(share(0.17), rows - outbox.length - heading.length);
    const key = scene.view.focus.type === 'pane' ? keyOf(scene, 'goal.open') : '';
    heading.push(...goalPaneLines(goal, scene.now, { width, height, key }));
  }
  heading.push(
    ...workLines(scene, record.session, width).slice(
      0,
      Math.min(share(0.25), rows - outbox.length - heading.length),
    ),
  );
  const status = statusLines(pane, record, width).slice(
    0,
    Math.min(share(0.34), rows - outbox.length - heading.length),
  );
  const room = Math.min(share(0.2), rows - outbox.length - heading.length - status.length);
  status.unshift(...backgroundLines(record.session, scene.now, width, Math.max(0, room)));
  heading.push(...gapIn(rows));
  const transcriptRows = Math.max(0, rows - heading.length - status.length - outbox.length);
  return { width, heading, transcriptRows, status, outbox };
});

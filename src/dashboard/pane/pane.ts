/** Shares out the message pane: a heading, the transcript, what happens next, and the outbox. */

import type { Line } from '../../terminal/styled.ts';
import { keyOf } from '../actions/lookup.ts';
import { goalPaneLines } from '../goals/standing.ts';
import { gapOf, inside, layoutOf } from '../layout.ts';
import { perScene, selectedRecord } from '../scene.ts';
import { backgroundLines } from '../session/background.ts';
import { workLines } from '../work/standing.ts';
import { headingLines } from './heading.ts';
import { outboxLines } from './outbox-lines.ts';
import { statusLines } from './status.ts';

export interface PaneLayout {
  /** Of the text, inside the margins. */
  width: number;
  heading: Line[];
  transcriptRows: number;
  status: Line[];
  outbox: Line[];
}

export const paneOf = perScene((scene): PaneLayout => {
  const { body, paneWidth } = layoutOf(scene);
  const record = selectedRecord(scene);
  const width = inside(paneWidth || scene.size.columns);
  if (!record) return { width, heading: [], transcriptRows: body, status: [], outbox: [] };

  const share = (fraction: number) => Math.floor(body * fraction);
  const outbox = outboxLines(scene, record, width, share(scene.view.pane === 'outbox' ? 0.7 : 0.34));
  const { goal } = record.session;
  // In a short window, the goal's row takes the place of what the session has spent.
  const heading = headingLines(scene, record.session, width, Math.min(goal && body < 12 ? 2 : 6, share(0.3)));
  if (goal) {
    const height = Math.min(share(0.17), body - outbox.length - heading.length);
    const key = scene.view.focus.type === 'pane' ? keyOf(scene, 'goal.open') : '';
    heading.push(...goalPaneLines(goal, scene.now, { width, height, key }));
  }
  heading.push(
    ...workLines(scene, record.session).slice(
      0,
      Math.min(share(0.25), body - outbox.length - heading.length),
    ),
  );
  const status = statusLines(scene, record, width).slice(
    0,
    Math.min(share(0.34), body - outbox.length - heading.length),
  );
  const room = Math.min(share(0.2), body - outbox.length - heading.length - status.length);
  status.unshift(...backgroundLines(record.session, scene.now, width, Math.max(0, room)));
  heading.push(...gapOf(scene));
  const transcriptRows = Math.max(0, body - heading.length - status.length - outbox.length);
  return { width, heading, transcriptRows, status, outbox };
});

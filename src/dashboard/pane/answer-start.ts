/** An unread answer opens at its start, however it comes into sight. One that streams in is followed. */

import { isAway } from '../attention/absence.ts';
import type { Change } from '../core/change.ts';
import { layoutOf, type Scene } from '../core/scene.ts';
import { windowAt } from '../transcript/scroll.ts';
import { mainPane, type Pane, transcriptOf } from './pane.ts';
import { contentOf, type Moved, withReading } from './reading.ts';

declare module '../core/view.ts' {
  interface View {
    /** The session whose transcript the person has had before them, without a break. */
    inSight: string | null;
  }
}

export function openAtAnswer(scene: Scene): Change {
  const { selected, inSight } = scene.view;
  const { shows, paneWidth } = layoutOf(scene);
  // A watching pane is mostly left alone, so it keeps following.
  if (scene.purpose.type !== 'manage' || shows !== 'panes') return {};
  const pane = mainPane(scene);
  const seen = paneWidth > 0 && transcriptOf(pane) && !isAway(scene) ? selected : null;
  if (seen === inSight) return {};
  return { inSight: seen, ...(seen !== null && toAnswer(pane)) };
}

function toAnswer(pane: Pane): Moved {
  const { anchor, picked, subagent, search, sought } = pane.reading;
  const { unread, turn, state } = pane.record?.session ?? {};
  const hasPlace = anchor || subagent || search || picked !== null || sought !== null;
  if (!unread || turn || state === 'failed' || hasPlace) return {};
  const answer = transcriptOf(pane)?.items.findLast(({ kind }) => kind === 'text' || kind === 'message');
  if (answer?.kind !== 'text') return {};
  const start = { seq: answer.seq, line: 0 };
  return windowAt(contentOf(pane), start).atEnd ? {} : withReading(pane, { anchor: start });
}

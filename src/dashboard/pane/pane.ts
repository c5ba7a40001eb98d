import { findTranscript } from '../../api/source.ts';
import { hostOf } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Transcript, TranscriptId } from '../../model/transcript.ts';
import type { Size } from '../../terminal/terminal.ts';
import { layoutOf, perScene, type Scene, selectedRecord } from '../core/scene.ts';
import { isConnected } from '../machines/machines.ts';
import type { Reading } from '../transcript/reading.ts';

/** One session on screen. All that is drawn of it comes from this record, so there can be several at once. */
export interface Pane {
  scene: Scene;
  record: SessionRecord | undefined;
  size: Size;
  reading: Reading;
  /** The part of it that gets the keys, if one does. */
  focused: 'transcript' | 'outbox' | null;
  /** The message under the cursor in the outbox. */
  message: string | null;
  /** The same pane in the scene's `settled`. */
  settled?: Pane;
}

/** The pane beside the list. While it is out of sight, it has the size that it would get alone. */
export const mainPane = perScene((scene): Pane => {
  const settled = scene.settled && mainPane(scene.settled);
  if (settled) return { ...settled, scene, settled };
  const { pane, reading, message } = scene.view;
  const { paneWidth, body } = layoutOf(scene);
  const size = { columns: paneWidth || scene.size.columns, rows: body };
  return {
    scene,
    record: selectedRecord(scene),
    size,
    reading,
    focused: pane === 'list' ? null : pane,
    message,
  };
});

export function wantedTranscript({ record, reading }: Pane): TranscriptId | null {
  return record ? { session: record.session.id, subagent: reading.subagent?.id ?? null } : null;
}

/** Undefined while it loads. */
export function transcriptOf(pane: Pane): Transcript | undefined {
  const wanted = wantedTranscript(pane);
  return wanted ? findTranscript(pane.scene.source, wanted) : undefined;
}

export function isReachable({ scene, record }: Pane): boolean {
  return isConnected(scene, hostOf(record?.session.id ?? ''));
}

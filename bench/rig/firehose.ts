import { join } from 'node:path';
import { ROOT } from '../../test/rig/places.ts';
import type { Stage } from './stage.ts';

export interface Flow {
  words: number;
  wordsPerSecond: number;
  wordsPerItem: number;
}

/** From now on, the stage's Codex is test/rig/firehose-codex.js. */
export function useFirehose(stage: Stage): void {
  const executable = JSON.stringify(join(ROOT, 'test', 'rig', 'firehose-codex.js'));
  stage.configure(`[profiles.codex]\nagent = "codex"\nexecutable = ${executable}\n`);
}

/** The sessions all begin together, as this resolves. */
export async function startFlow(stage: Stage, sessions: string[], flow: Flow): Promise<void> {
  const text = JSON.stringify({ ...flow, sessions: sessions.length });
  for (const session of sessions)
    await stage.source.call('message/send', { session, text, mode: 'follow-up' });
}

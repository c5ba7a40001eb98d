import type { SessionRecord } from '../model/overview.ts';
import { type Line, span } from '../terminal/styled.ts';
import { wrap } from '../terminal/wrap.ts';
import { plural } from './format.ts';
import { recordOf, type Scene } from './scene.ts';
import type { Deed, FocusOn } from './view.ts';

/** What the person is about to cause. */
export function confirmationLines(scene: Scene, { session, deed }: FocusOn<'confirm'>): Line[] {
  const record = recordOf(scene, session);
  return record ? wrap([span(consequence(deed, record))], scene.size.columns - 2) : [];
}

function consequence(deed: Deed, { session, outbox }: SessionRecord): string {
  switch (deed) {
    case 'compact':
      return `The agent replaces its context with a summary${session.turn ? ', once this turn ends' : ''}.`;
    case 'interrupt':
      return 'The turn ends now, and queued messages are held.';
    case 'stop':
      return `${session.turn ? 'The turn and the agent end now' : 'The agent ends'}. You can resume it later.`;
    case 'remove': {
      const messages = outbox.length > 0 ? ` and ${plural(outbox.length, 'undelivered message')}` : '';
      return `It stops, and Reeve forgets its transcript${messages} for good. Its files stay.`;
    }
  }
}

import type { SessionRecord } from '../model/overview.ts';
import { type Line, span } from '../terminal/styled.ts';
import { wrap } from '../terminal/wrap.ts';
import { plural } from './format.ts';
import { recordOf, type Scene } from './scene.ts';
import { describeSettings, MEANINGS, NETWORK_MEANINGS } from './settings.ts';
import type { FocusOn } from './view.ts';

/** What the person is about to cause. */
export function confirmationLines(scene: Scene, focus: FocusOn<'confirm'>): Line[] {
  const record = recordOf(scene, focus.session);
  return record ? wrap([span(consequence(focus, record))], scene.size.columns - 2) : [];
}

function consequence(focus: FocusOn<'confirm'>, { session, outbox }: SessionRecord): string {
  switch (focus.deed) {
    case 'loosen': {
      const { access, approvals } = focus.settings;
      const level = access ?? approvals;
      const meaning = level ? MEANINGS[level] : NETWORK_MEANINGS.on;
      return `${session.turn ? 'After this turn' : 'From now on'}: ${describeSettings(focus.settings)}. ${meaning}`;
    }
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

/** A rewind that has been confirmed, and waits for the end of a turn. */

import { cleanLine } from '../../terminal/clean.ts';
import { span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { type ActionGroup, backKey, type Handler, withFocus } from '../core/action.ts';
import { call } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import { whenConnected } from '../machines/machines.ts';
import { gapOf, type TextBody } from '../widgets/body.ts';
import { confirmationBody } from '../widgets/confirmation.ts';
import { theme } from '../widgets/theme.ts';

export function waitingBody(scene: Scene, name: string): TextBody {
  const [cancel, hurry] = [keyOf(scene, 'rewind.cancel'), keyOf(scene, 'rewind.hurry')];
  const offer = `It begins when the running turn ends. ${hurry} interrupts the turn, and ${cancel} calls the rewind off.`;
  const aside =
    'You can go back meanwhile. Ending the dashboard or the command that asked for it calls it off.';
  return confirmationBody(scene, `A rewind of ${name} waits`, 0, (width) => [
    ...gapOf(scene),
    ...wrap([span(cleanLine(offer))], width),
    ...gapOf(scene),
    ...wrap([span(aside, theme.quiet)], width),
  ]);
}

function asking(method: 'rewind/cancel' | 'session/interrupt'): Handler {
  return whenConnected(withFocus('rewind', (_, { session }) => ({ effect: call(method, { session }) })));
}

export const WAITING_KEYS: ActionGroup = {
  title: 'A rewind that waits',
  actions: [
    {
      id: 'rewind.cancel',
      keys: ['n'],
      spareKeys: ['N', 'f5'],
      title: 'Call the rewind off',
      hint: 'call it off',
      caution: 'alone',
      run: asking('rewind/cancel'),
    },
    {
      id: 'rewind.hurry',
      keys: ['x'],
      spareKeys: ['X', 'f9'],
      title: 'Interrupt the turn that it waits for',
      hint: 'interrupt',
      caution: 'alone',
      run: asking('session/interrupt'),
    },
    backKey(
      'rewind.leave',
      'Go back, and let it wait',
      withFocus('rewind', (_, { from }) => ({ focus: from })),
    ),
  ],
};

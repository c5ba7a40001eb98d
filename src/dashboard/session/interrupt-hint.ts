import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { whyNotDriven } from '../../model/elsewhere.ts';
import { type Change, notify } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import { type Scene, selectedRecord } from '../core/scene.ts';

/** In the agents' own interfaces Esc interrupts. Here it only goes back, so it says which key does. */
export function hintAtInterrupt(scene: Scene): Change {
  const record = selectedRecord(scene);
  const key = keyOf(scene, 'session.interrupt');
  const canInterrupt = record && busyWith(record, ...AGENT_WORK, 'review') && !whyNotDriven(record.session);
  return canInterrupt && key ? notify('done', `It goes on working. ${key} interrupts it.`) : {};
}

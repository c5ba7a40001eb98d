/** A draft that starts with `!`, which the person runs themselves. */
import { call } from '../core/change.ts';
import { recordOf } from '../core/scene.ts';
import { whyAway } from '../machines/machines.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { type DraftKind, handOver } from './draft.ts';

export const OWN_COMMAND: DraftKind = {
  title: (scene, { session }) =>
    dockTitle('Enter runs this in', {
      record: recordOf(scene, session),
      remark: '· as you · a space before ! makes it a message',
    }),
  verb: 'run',
  submit(scene, { session }, text) {
    const command = text.slice(1).trim();
    if (command === '') return 'Type a command after the !.';
    const away = whyAway(scene);
    if (away) return `${away} Your draft is kept.`;
    return handOver(scene, session, (sequel) => call('shell/run', { session, command }, sequel));
  },
};

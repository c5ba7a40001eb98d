import type { ActionTable } from './action.ts';
import { APPROVAL } from './approval.ts';
import { COMPOSER } from './composer.ts';
import { FORM } from './form.ts';
import { ANYWHERE, PANES, WELCOME } from './general.ts';
import { HELP } from './help.ts';
import { LIST } from './list.ts';
import { OUTBOX } from './outbox.ts';
import { PALETTE } from './palette.ts';
import { PROMPT } from './prompt.ts';
import { CONFIRM, SESSION } from './session.ts';
import { TEXT } from './text.ts';
import { TRANSCRIPT } from './transcript.ts';

/** The one table behind the keys, the footer, the help, the palette and docs/keys.md. */
export const ACTIONS: ActionTable = [
  { scope: 'session', title: 'Session', actions: SESSION },
  { scope: 'panes', title: 'List, transcript and outbox', actions: PANES },
  { scope: 'approval', title: 'Approval bar', actions: APPROVAL },
  { scope: 'list', title: 'List', actions: LIST },
  { scope: 'transcript', title: 'Transcript', actions: TRANSCRIPT },
  { scope: 'outbox', title: 'Outbox', actions: OUTBOX },
  { scope: 'composer', title: 'Composer', actions: COMPOSER },
  { scope: 'text', title: 'Text of several lines', actions: TEXT },
  { scope: 'prompt', title: 'Answer, reason, name, filter or edited message', actions: PROMPT },
  { scope: 'form', title: 'New session', actions: FORM },
  { scope: 'confirm', title: 'Confirmation', actions: CONFIRM },
  { scope: 'palette', title: 'Palette', actions: PALETTE },
  { scope: 'help', title: 'Help', actions: HELP },
  { scope: 'welcome', title: 'Before the first session', actions: WELCOME },
  { scope: 'anywhere', title: 'Anywhere', actions: ANYWHERE },
];

import { editorText, textInSight } from '../../terminal/editor/editor.ts';
import type { Scene } from '../core/scene.ts';
import { draftOf } from '../writing/drafts.ts';
import { OWN_COMMAND } from './command-draft.ts';
import type { DraftKind } from './draft.ts';
import { MESSAGE } from './message-draft.ts';
import { SLASH_COMMAND } from './slash-draft.ts';

/** What a draft's first character means. Any other starts a message. */
const BY_FIRST_CHARACTER: Record<string, DraftKind> = { '!': OWN_COMMAND, '/': SLASH_COMMAND };

/** What a folded paste starts with does not count: the person cannot see it. */
export function kindOfDraft({ view }: Scene, session: string): DraftKind {
  const draft = draftOf(view, session);
  const first = textInSight(draft).charAt(0);
  return (editorText(draft).startsWith(first) && BY_FIRST_CHARACTER[first]) || MESSAGE;
}

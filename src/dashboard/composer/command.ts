import type { SessionRecord } from '../../model/overview.ts';
import type { ActionResult } from '../core/action.ts';
import { actionNamed } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import type { ActionId } from '../core/view.ts';
import { type Composing, draftUsed } from './draft.ts';

export interface Command {
  name: string;
  does: string;
  /** What may follow its name. Anything else is refused, so that no text is dropped. */
  takes?: 'word' | 'text';
  /** What the menu calls that. */
  argument?: string;
  run(invocation: Invocation): ActionResult;
}

export interface Invocation {
  scene: Scene;
  focus: Composing;
  record: SessionRecord;
  /** The whole draft, and what follows the command's name. */
  text: string;
  argument: string;
}

export function usageOf({ name, argument }: Command): string {
  return argument ? `/${name} [${argument}]` : `/${name}`;
}

/** Unless the command was refused, its text goes into the history. A page that it opens leads back to the composer. */
export function ran({ scene, focus }: Invocation, outcome: ActionResult): ActionResult {
  if (typeof outcome === 'string') return outcome;
  return {
    ...draftUsed(scene.view, focus.session),
    pausedComposer: outcome.focus ? focus : null,
    ...outcome,
  };
}

export function press(id: ActionId): Command['run'] {
  return (invocation) => {
    const { scene } = invocation;
    return ran(invocation, actionNamed(scene, id)?.run(scene, '') ?? 'That does nothing here.');
  };
}

/** A session's ways out of Reeve. */

import { busyWith } from '../../model/busy.ts';
import { whyNotOwned } from '../../model/elsewhere.ts';
import { hostOf } from '../../model/host.ts';
import type { Session } from '../../model/session.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Action, type ActionResult, withSession } from '../core/action.ts';
import { call, type Effect, notify, perform } from '../core/change.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene, selectedRecord } from '../core/scene.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { SUCCESSORS } from '../handoff/handoff-page.ts';
import { goToFork } from '../list/go-to-fork.ts';
import { whenConnected } from '../machines/machines.ts';
import { openTopic } from '../palette/palette-page.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { ownField, PROMPT_PAGE } from '../writing/prompt.ts';
import { askToOpen } from './confirmations.ts';

declare module '../core/view.ts' {
  interface PageStates {
    export: { session: string; editor: Editor };
  }
}

function whyAtWork(session: Session): string | null {
  return busyWith({ session }, 'turn') ? 'It is at work. Wait for it, or interrupt it.' : null;
}

function openInterface(session: string): Effect {
  return perform(({ terminal, outside }) => terminal.lend(() => outside.openInterface(session)));
}

export const MOVE_KEYS: Action[] = [
  {
    id: 'session.jump',
    keys: ['w'],
    title: 'Go to the tmux pane where it runs',
    hint: 'go to its pane',
    caution: 'alone',
    palette: true,
    run: withSession((_, { session: { id, elsewhere } }) => {
      if (!elsewhere) return 'It runs in Reeve, and has no pane of its own.';
      const host = hostOf(id);
      if (host) return `It runs on ${host}, and this tmux cannot go to a pane there.`;
      const pane = elsewhere.how === 'hooks' ? elsewhere.pane : undefined;
      if (!pane) return `It runs in ${elsewhere.where}, and no tmux pane is known for that.`;
      return { effect: perform(({ outside }) => outside.jumpToPane(pane)) };
    }),
  },
  {
    id: 'session.handoff',
    keys: ['H'],
    title: 'Hand off to another agent…',
    hint: (scene) => (selectedRecord(scene)?.session.watch?.limit ? 'hand off' : null),
    caution: 'last',
    palette: true,
    run: whenConnected(
      withSession((_, { session }) => whyAtWork(session) ?? openTopic(SUCCESSORS, session.id)),
    ),
  },
  {
    id: 'session.fork',
    keys: ['F'],
    title: 'Fork: a new session with the same history',
    caution: 'alone',
    palette: true,
    run: whenConnected(
      withSession((_, { session }) => {
        const { id, name } = session;
        const done = goToFork(id, `Forked ${name}.`);
        const effect = call('session/fork', { session: id }, { done });
        return whyAtWork(session) ?? { ...notify('done', `Forking ${name}…`), effect };
      }),
    ),
  },
  {
    id: 'session.open',
    keys: ['O'],
    title: "Open it in the agent's own interface",
    caution: 'alone',
    palette: true,
    run: whenConnected(
      withSession((_, { session }) => {
        const obstacle = whyNotOwned(session) ?? whyAtWork(session);
        if (obstacle) return obstacle;
        return busyWith({ session }, 'background')
          ? askToOpen(session.id, openInterface(session.id))
          : { effect: openInterface(session.id) };
      }),
    ),
  },
  {
    id: 'session.export',
    keys: ['E'],
    title: 'Export the transcript to a file…',
    caution: 'last',
    palette: true,
    run: withSession((_, { session: { id, name } }) => ({
      focus: {
        type: 'export',
        session: id,
        editor: createEditor(`${name.replace(/[^\p{L}\p{N}_-]+/gu, '-')}.md`),
      },
    })),
  },
];

/** After a refusal the name is still there to be changed. */
function exportTo(scene: Scene, focus: FocusOn<'export'>): ActionResult {
  const file = editorText(focus.editor).trim();
  const session = recordOf(scene, focus.session)?.session;
  if (file === '' || !session) return 'Type the name of a new file first.';
  const effect: Effect = async ({ outside }) => {
    const path = await outside.exportSession(session, file);
    return ({ view }) => ({
      ...(view.focus === focus ? { focus: PANE } : {}),
      ...notify('done', `Wrote ${path}.`),
    });
  };
  return { effect };
}

export const exportPage: Page<'export'> = {
  ...PROMPT_PAGE,
  field: ownField,
  fieldTitle: (scene, { session }) =>
    dockTitle('Export', { record: recordOf(scene, session), remark: 'to a new .md or .jsonl file' }),
  prompt: (scene, focus) => ({ verb: 'save', accept: whenConnected(() => exportTo(scene, focus)) }),
};

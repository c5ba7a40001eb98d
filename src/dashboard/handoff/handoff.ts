/** The text with which another agent takes over. Once it is edited, it is a draft. */

import type { AgentReport } from '../../model/agent.ts';
import { hostOf } from '../../model/host.ts';
import { cleanKeepingTabs, cleanLine } from '../../terminal/clean.ts';
import { createEditor, type Editor, editorText, replaceText } from '../../terminal/editor/editor.ts';
import { span } from '../../terminal/styled.ts';
import { spread } from '../../terminal/wrap.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import { inside } from '../core/layout.ts';
import type { Field } from '../core/page.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import type { Focus, FocusOn, View } from '../core/view.ts';
import { matches } from '../list/rows.ts';
import { agentsOn } from '../machines/known-agents.ts';
import type { Asked, PaletteChoice, Topic } from '../palette/topics.ts';
import { agentName } from '../session/settings.ts';
import { editorWidth, PROMPT_WIDTH, showEditor } from '../widgets/editor-rows.ts';
import { type FormBody, indented } from '../widgets/form-rows.ts';
import { theme } from '../widgets/theme.ts';
import { draftAbout, draftOf, withDraft } from '../writing/drafts.ts';

export interface HandoffState {
  agent: string;
  editor: Editor;
  status: 'loading' | 'editing' | 'submitting';
  error: string | null;
}

export type HandoffFocus = FocusOn<'handoff'>;

export function handoffFocus(view: View, session: string, agent: string): Focus {
  const editor = draftOf(view, draftAbout('handoff', session));
  const status = editorText(editor) === '' ? 'loading' : 'editing';
  return { type: 'handoff', session, agent, editor, status, error: null };
}

export function updateHandoff(
  { view: { focus } }: Scene,
  session: string,
  fields: Partial<HandoffState>,
): Change {
  const isThere = focus.type === 'handoff' && focus.session === session;
  return isThere ? { focus: { ...focus, ...fields }, notice: null } : {};
}

export function proposeHandoff({ session, editor }: HandoffFocus): Effect {
  return call(
    'session/handoff',
    { session },
    {
      done: (scene, { text }) =>
        updateHandoff(scene, session, {
          editor: { ...replaceText(editor, cleanKeepingTabs(text)), cursor: 0 },
          status: 'editing',
        }),
      failed: (scene, error) => updateHandoff(scene, session, { status: 'editing', error }),
    },
  );
}

export function withoutHandoffDraft(view: View, session: string): Change {
  return withDraft(view, draftAbout('handoff', session), createEditor());
}

export function handoffField({ view }: Scene, focus: HandoffFocus): Field | null {
  if (focus.status !== 'editing') return null;
  const set = (editor: Editor) => ({
    ...(editorText(editor) === editorText(focus.editor)
      ? {}
      : withDraft(view, draftAbout('handoff', focus.session), editor)),
    focus: { ...focus, editor },
  });
  return { editor: focus.editor, multiline: true, hintsEditor: true, set };
}

export function handoffBody(scene: Scene, focus: HandoffFocus): FormBody {
  const { body } = layoutOf(scene);
  const width = editorWidth(scene);
  const name = recordOf(scene, focus.session)?.session.name;
  const title = `${focus.status === 'submitting' ? 'Handing' : 'Hand'} ${name} off to ${focus.agent}`;
  const error = focus.error ? indented(span(cleanLine(focus.error), theme.bad), width) : [];
  const faults = error.slice(0, Math.floor(body / 2));
  const height = Math.max(1, body - 1 - faults.length);
  const whole = showEditor(focus.editor, width, Number.POSITIVE_INFINITY);
  const { lines, cursor } = showEditor(focus.editor, width, height);
  const place =
    whole.lines.length > height
      ? [span(`row ${whole.cursor.y + 1} of ${whole.lines.length}`, theme.quiet)]
      : [];
  const head = [spread([span(cleanLine(title), theme.strong)], place, inside(scene.size.columns)), ...faults];
  const rows = focus.status === 'loading' ? [[span('Summing up its work…', theme.quiet)]] : lines;
  return {
    lines: [...head, ...rows.map((row) => [span('▏ ', theme.person), ...row])].slice(0, body),
    cursor: { x: PROMPT_WIDTH + cursor.x, y: head.length + cursor.y },
  };
}

/** Its own agent goes last, as that may be the one at its limit. */
function successors({ view, session, typed }: Asked): PaletteChoice[] | string {
  const agents = agentsOn(view, hostOf(session.id));
  if (agents.status !== 'found')
    return agents.status === 'failed' ? cleanLine(agents.reason) : 'Looking for agents…';
  const rank = ({ name, status }: AgentReport) =>
    status === 'ready' ? Number(name === agentName(session)) : 2;
  return agents.reports
    .filter(({ name }) => matches(typed, name))
    .sort((a, b) => rank(a) - rank(b))
    .map(({ name, status, advice }) => ({
      kind: 'value',
      title: cleanLine(name),
      label: name === agentName(session) ? 'now' : '',
      outcome:
        status === 'ready'
          ? { focus: handoffFocus(view, session.id, name) }
          : cleanLine(advice ?? 'It is not ready.'),
    }));
}

export const SUCCESSORS: Topic = { title: 'Agent that takes over from', needs: 'agents', offer: successors };

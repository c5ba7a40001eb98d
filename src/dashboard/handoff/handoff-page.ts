/** The text with which another agent takes over. Once it is edited, it is a draft. */

import type { AgentReport } from '../../model/agent.ts';
import { hostOf } from '../../model/host.ts';
import { isSandboxed } from '../../model/session.ts';
import { cleanKeepingTabs, cleanLine } from '../../terminal/clean.ts';
import { createEditor, type Editor, editorText, replaceText } from '../../terminal/editor/editor.ts';
import { span } from '../../terminal/styled.ts';
import { spread } from '../../terminal/wrap.ts';
import { type ActionGroup, type ActionResult, backKey, withFocus } from '../core/action.ts';
import { type Change, call, type Effect, notify } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import { inside } from '../core/layout.ts';
import type { Field, Page } from '../core/page.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import { type Focus, type FocusOn, PANE, type View } from '../core/view.ts';
import { matches, select } from '../list/rows.ts';
import { agentsOn } from '../machines/known-agents.ts';
import { isConnected, whenConnected } from '../machines/machines.ts';
import type { PaletteChoice, Topic, TopicInput } from '../palette/topics.ts';
import { agentName } from '../session/settings.ts';
import { editorWidth, PROMPT_WIDTH, showEditor } from '../widgets/editor-rows.ts';
import { type FormBody, indented } from '../widgets/form-rows.ts';
import { theme } from '../widgets/theme.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { draftAbout, draftOf, rememberMessage, withDraft, withoutSent } from '../writing/drafts.ts';
import { TEXT } from '../writing/text.ts';

declare module '../core/view.ts' {
  interface PageStates {
    handoff: { session: string } & HandoffState;
  }
  interface ActionIds {
    handoff: 'send' | 'refresh' | 'leave';
  }
}

interface HandoffState {
  agent: string;
  /** The summary, until it is edited and so becomes the draft. */
  proposal: Editor;
  status: 'loading' | 'editing' | 'submitting';
  error: string | null;
}

type HandoffFocus = FocusOn<'handoff'>;

function handoffFocus(view: View, session: string, agent: string): Focus {
  const status = editorText(draftOf(view, draftAbout('handoff', session))) === '' ? 'loading' : 'editing';
  return { type: 'handoff', session, agent, proposal: createEditor(), status, error: null };
}

function editorOf(view: View, { session, proposal }: HandoffFocus): Editor {
  const draft = draftOf(view, draftAbout('handoff', session));
  return editorText(draft) === '' && editorText(proposal) !== '' ? proposal : draft;
}

function updateHandoff({ view: { focus } }: Scene, session: string, fields: Partial<HandoffState>): Change {
  const isThere = focus.type === 'handoff' && focus.session === session;
  return isThere ? { focus: { ...focus, ...fields }, notice: null } : {};
}

function proposeHandoff({ session, proposal }: HandoffFocus): Effect {
  return call(
    'session/handoff',
    { session },
    {
      done: (scene, { text }) =>
        updateHandoff(scene, session, {
          proposal: { ...replaceText(proposal, cleanKeepingTabs(text)), cursor: 0 },
          status: 'editing',
        }),
      failed: (scene, error) => updateHandoff(scene, session, { status: 'editing', error }),
    },
  );
}

function handoffField({ view }: Scene, focus: HandoffFocus): Field | null {
  if (focus.status !== 'editing') return null;
  const shown = editorOf(view, focus);
  const set = (editor: Editor) =>
    shown === focus.proposal && editorText(editor) === editorText(shown)
      ? { focus: { ...focus, proposal: editor } }
      : {
          ...withDraft(view, draftAbout('handoff', focus.session), editor),
          focus: { ...focus, proposal: createEditor() },
        };
  return { editor: shown, multiline: true, hintsEditor: true, set };
}

function handoffBody(scene: Scene, focus: HandoffFocus): FormBody {
  const { body } = layoutOf(scene);
  const width = editorWidth(scene);
  const name = recordOf(scene, focus.session)?.session.name;
  const title = `${focus.status === 'submitting' ? 'Handing' : 'Hand'} ${name} off to ${focus.agent}`;
  const error = focus.error ? indented(span(cleanLine(focus.error), theme.bad), width) : [];
  const faults = error.slice(0, Math.floor(body / 2));
  const height = Math.max(1, body - 1 - faults.length);
  const editor = editorOf(scene.view, focus);
  const whole = showEditor(editor, width, Number.POSITIVE_INFINITY);
  const { lines, cursor } = showEditor(editor, width, height);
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
function successors({ view, session, typed }: TopicInput): PaletteChoice[] | string {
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

function send(scene: Scene, focus: FocusOn<'handoff'>): ActionResult {
  const { session, agent, status } = focus;
  const key = draftAbout('handoff', session);
  const typed = editorText(draftOf(scene.view, key));
  const earlier = recordOf(scene, session)?.session;
  const text = editorText(editorOf(scene.view, focus));
  if (status !== 'editing' || !earlier) return 'Wait a moment.';
  if (text.trim() === '') return 'Type what the agent should know first.';
  const unseen = whyUnseen(scene.view, key);
  if (unseen) return unseen;
  const effect = call(
    'session/create',
    // A sandbox that nobody had to ask for, as the agent always has one, is not among the settings handed on.
    { agent, cwd: earlier.cwd, continues: session, text, prefersSandbox: isSandboxed(earlier) },
    {
      done: (later, { id }) => ({
        ...withoutSent(later.view, key, typed),
        ...(later.view.focus.type === 'handoff' ? { ...select(later, id), focus: PANE, pane: 'list' } : {}),
        ...notify('done', `Handed off to ${agent}.`),
      }),
      failed: (later, error) => updateHandoff(later, session, { status: 'editing', error }),
    },
  );
  return { focus: { ...focus, status: 'submitting', error: null }, effect };
}

const HANDOFF: ActionGroup = {
  title: 'Handoff',
  actions: [
    {
      id: 'handoff.send',
      keys: ['enter'],
      title: 'Start the other agent with this text',
      hint: 'hand off',
      run: whenConnected(withFocus('handoff', send)),
    },
    {
      id: 'handoff.refresh',
      keys: ['ctrl+r'],
      title: 'Replace the text with a new summary',
      hint: 'new summary',
      run: withFocus('handoff', ({ view }, focus) =>
        focus.status === 'editing'
          ? {
              ...withDraft(view, draftAbout('handoff', focus.session), createEditor()),
              history: rememberMessage(view.history, editorText(editorOf(view, focus))),
              focus: { ...focus, proposal: editorOf(view, focus), status: 'loading', error: null },
            }
          : 'Wait a moment.',
      ),
    },
    backKey('handoff.leave', 'Leave, keeping what you wrote'),
  ],
};

export const handoffPage: Page<'handoff'> = {
  keymaps: [{ groups: [TEXT, HANDOFF], takesText: true }],
  errands: {
    propose: (scene, focus) =>
      focus.status === 'loading' && isConnected(scene) ? soon(focus.session, proposeHandoff(focus)) : null,
  },
  body: handoffBody,
  field: handoffField,
};

import { keyOf } from '../src/dashboard/actions/lookup.ts';
import { isAtPlan } from '../src/dashboard/inbox/inbox.ts';
import { layoutOf } from '../src/dashboard/layout.ts';
import { searchStatus } from '../src/dashboard/pane/search.ts';
import { recordOf, type Scene } from '../src/dashboard/scene.ts';
import { theme } from '../src/dashboard/theme.ts';
import { describeSpot } from '../src/dashboard/work/comments.ts';
import { showEditor } from '../src/dashboard/writing/editor-rows.ts';
import { type Field, fieldOf } from '../src/dashboard/writing/field.ts';
import { takesImages } from '../src/dashboard/writing/images.ts';
import type { MessageMode } from '../src/model/message.ts';
import type { Session } from '../src/model/session.ts';
import { cleanLine } from '../src/terminal/clean.ts';
import { type Line, span } from '../src/terminal/styled.ts';
import { Part, Rows, Rule } from './Rows.tsx';

const ROOMY_COLUMNS = 70;
const WIDE_COLUMNS = 100;

/** Where a message is written, and also a reason, an answer, a name, a filter or a search. */
export function Composer({ scene }: { scene: Scene }) {
  const field = fieldOf(scene);
  const { dock } = layoutOf(scene);
  const { columns } = scene.size;
  if (!field || dock === 0) return null;
  const attach =
    takesImages(scene) && columns >= WIDE_COLUMNS ? ` · ${keyOf(scene, 'text.attach')} image` : '';
  const keys = `${keyOf(scene, 'text.new-line')} new line · ${keyOf(scene, 'text.edit-outside')} editor${attach}`;
  const note = field.multiline && columns >= ROOMY_COLUMNS ? [span(keys, theme.quiet)] : [];
  return (
    <Part width={columns} height={dock}>
      {dock > 1 && <Rule title={title(scene)} note={note} width={columns} />}
      <FieldRows field={field} prompt="›" width={columns} height={Math.max(1, dock - 1)} />
    </Part>
  );
}

interface FieldRowsProps {
  field: Field;
  prompt: string;
  width: number;
  height: number;
}

export function FieldRows({ field, prompt, width, height }: FieldRowsProps) {
  const { lines } = showEditor(field.editor, field.width, height, field.secret);
  const prompted = lines.map((line, index) => [
    span(index === 0 ? `${prompt} ` : '  ', theme.person),
    ...line,
  ]);
  return <Rows lines={prompted} width={width} />;
}

function title(scene: Scene): Line {
  const { focus } = scene.view;
  const session = 'session' in focus ? recordOf(scene, focus.session)?.session : undefined;
  const name = span(` ${cleanLine(session?.name ?? '')}`, theme.strong);
  const label = (text: string) => span(text, theme.person);
  switch (focus.type) {
    case 'composer': {
      const [verb, fate] = whatHappens(focus.mode, session);
      return [label(verb), name, span(fate && ` · ${fate}`, theme.quiet)];
    }
    case 'message':
      return [label('Edit the message to'), name];
    case 'rename':
      return [label('Rename'), name];
    case 'export':
      return [label('Export'), name, span(' to a new .md or .jsonl file', theme.quiet)];
    case 'diff':
      if (focus.writing?.what !== 'comment') return [label('Search'), span(' this diff', theme.quiet)];
      return [label('Comment on'), span(` ${describeSpot(focus.writing.spot)}`, theme.strong)];
    case 'landing':
      return [label(focus.writing?.what === 'target' ? 'Branch to merge into' : 'Commit message')];
    case 'import':
      return [label('Filter'), span(' by title, agent or directory', theme.quiet)];
    case 'approval':
      if (focus.writing === 'answer') return [label('Your answer')];
      return [label(isAtPlan(scene) ? 'Send the plan back, with a comment' : 'Deny, and tell the agent why')];
    case 'search':
      return [label('Search'), span(` · ${searchStatus(scene) || 'this transcript'}`, theme.quiet)];
    default:
      return [label('Filter'), span(' by name, agent, state or directory', theme.quiet)];
  }
}

function whatHappens(mode: MessageMode, session: Session | undefined): [verb: string, fate: string] {
  if (mode === 'follow-up') return ['Follow-up for', session?.turn ? 'waits for its own turn' : ''];
  if (session?.turn?.purpose === 'compact') return ['Steer', 'goes out after compacting'];
  if (session?.turn?.purpose === 'review') return ['Steer', 'goes out after the review'];
  if (session?.turn && !session.capabilities.steer) return ['Queue for', 'this agent cannot be steered'];
  if (session?.turn) return ['Steer', 'joins the running turn'];
  return ['Message to', session?.state === 'stopped' ? 'resumes it' : 'starts a turn'];
}

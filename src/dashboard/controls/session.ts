import { describeWhen } from '../../model/background.ts';
import { busyWith } from '../../model/busy.ts';
import { whyNotContinued, whyNotDriven } from '../../model/elsewhere.ts';
import { hostOf, unqualified } from '../../model/host.ts';
import type { MessageMode } from '../../model/message.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { contextPercent } from '../../model/session.ts';
import { revealLine } from '../../terminal/clean.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import {
  type ActionGroup,
  type ActionResult,
  type Handler,
  whenDriven,
  withSession,
} from '../core/action.ts';
import { type Change, call, notify } from '../core/change.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene, selectedRecord } from '../core/scene.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { resumeGoal } from '../goals/goal-page.ts';
import { canResume } from '../goals/summary.ts';
import { cancelLanding, LANDING_KEYS } from '../landing/open.ts';
import { matches } from '../list/rows.ts';
import { whenConnected } from '../machines/machines.ts';
import { SHELL_KEYS, stopOwnCommand } from '../own-commands/keys.ts';
import { openTopic } from '../palette/palette-page.ts';
import { type PaletteChoice, type TopicInput, typedChoice } from '../palette/topics.ts';
import { REWIND } from '../rewind/open.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { WORK_KEYS } from '../work/diff-page.ts';
import { ownField, PROMPT_PAGE } from '../writing/prompt.ts';
import { ARCHIVE_KEYS } from './archive.ts';
import {
  askToCompact,
  askToDiscard,
  askToInterrupt,
  askToRemove,
  askToStop,
  askToStopTask,
} from './confirmations.ts';
import { SET_DIRECTORY } from './directory.ts';
import { heedingMarks } from './marked.ts';
import { MOVE_KEYS } from './moves.ts';
import {
  hasHeld,
  isAgentAtWork,
  isResumable,
  isRunning,
  NOTHING_RUNS,
  NOTHING_TO_RESUME,
  whyNotCompact,
  whyNotDiscard,
  whyNotStop,
} from './obstacles.ts';
import { PIN } from './pin.ts';
import { SETTING_KEYS } from './settings.ts';

declare module '../core/view.ts' {
  interface PageStates {
    rename: { session: string; editor: Editor };
  }
  interface ActionIds {
    session: Driving | Managing | Setting | Moving | 'archive' | 'undo-archive' | 'pin';
  }
}

type Driving = 'steer' | 'follow-up' | 'interrupt' | 'stop-background' | 'retry' | 'resume' | 'compact';
type Managing =
  | 'add'
  | 'rename'
  | 'stop'
  | 'remove'
  | 'discard'
  | 'directory'
  | 'land'
  | 'cancel-landing'
  | 'hand-back'
  | 'merge'
  | 'commit'
  | `review${'' | '-branch' | '-commit' | '-rounds'}`;
type Setting =
  'plan' | 'model' | 'effort' | 'access' | 'approvals' | 'sandbox' | 'network' | 'delegate' | 'browser';
type Moving = 'jump' | 'handoff' | 'fork' | 'open' | 'export';

/** From here on the footer suggests compacting. */
const FILLING_PERCENT = 60;

function compose(mode: MessageMode): Handler {
  return whenDriven(
    withSession((_, { session }) => ({ focus: { type: 'composer', session: session.id, mode } })),
  );
}

/** Asks first, unless `obstacle` has a reason against it. */
function propose(
  ask: (session: string) => Change,
  obstacle: (record: SessionRecord) => string | null = () => null,
): Handler {
  return whenConnected(withSession((_, record) => obstacle(record) ?? ask(record.session.id)));
}

/** Null if there is nothing to stop. */
function stopBackground({ session: { id, background = [] } }: SessionRecord): ActionResult | null {
  const [task, ...others] = background;
  if (!task) return null;
  return others.length > 0
    ? openTopic({ title: 'What to stop in', offer: backgroundTasks }, id)
    : askToStopTask(id, task);
}

function backgroundTasks({
  session: { id, turn, background = [] },
  typed,
  now,
}: TopicInput): PaletteChoice[] | string {
  if (background.length === 0) return 'Nothing is left in the background.';
  const each = background.map(
    (task): PaletteChoice => ({
      kind: 'value',
      title: revealLine(task.text),
      label: describeWhen(task, now),
      outcome: askToStopTask(id, task),
    }),
  );
  const all = typedChoice('All of them', askToInterrupt(id));
  return [...each, ...(turn ? [] : [all])].filter(({ title }) => matches(typed, title));
}

function resume(scene: Scene, record: SessionRecord): ActionResult {
  const { id, goal } = record.session;
  const obstacle = whyNotDriven(record.session);
  if (obstacle && (whyNotContinued(record.session) || !goal || !canResume(goal))) return obstacle;
  if (!obstacle && isResumable(record))
    return { effect: call('session/resume', { session: id }, { done: () => notify('done', 'Resumed.') }) };
  return goal && canResume(goal) ? resumeGoal(scene, record.session, goal) : NOTHING_TO_RESUME;
}

const FOR_SELECTED: ActionGroup = {
  title: 'Session',
  actions: [
    {
      id: 'session.steer',
      keys: ['s'],
      title: 'Steer: write a message that joins the running turn',
      hint: (scene) => (selectedRecord(scene)?.session.turn ? 'steer' : 'send'),
      palette: true,
      run: compose('steer'),
    },
    {
      id: 'session.follow-up',
      keys: ['f'],
      title: 'Follow up: write a message that waits for its own turn',
      // Between turns it does what the key before it does.
      hint: (scene) => (selectedRecord(scene)?.session.turn ? 'follow-up' : null),
      palette: true,
      run: compose('follow-up'),
    },
    {
      id: 'session.interrupt',
      keys: ['x'],
      title: 'Interrupt the turn, and pause the goal; or else cancel the landing',
      hint(scene) {
        const record = selectedRecord(scene);
        if (record && !isRunning(record) && cancelLanding(record))
          return busyWith(record, 'landing') ? 'cancel landing' : 'dismiss';
        if (record && !isRunning(record) && stopOwnCommand(record)) return 'stop your command';
        if (record && !isRunning(record) && busyWith(record, 'background')) return 'stop background';
        return record && isAgentAtWork(record) ? 'interrupt' : 'pause goal';
      },
      caution: 'alone',
      // Enter never interrupts, not even in the palette.
      palette: whenDriven(propose(askToInterrupt, (record) => (isRunning(record) ? null : NOTHING_RUNS))),
      run: whenConnected(
        withSession((_, record) =>
          isRunning(record)
            ? (whyNotDriven(record.session) ?? {
                effect: call('session/interrupt', { session: record.session.id }),
              })
            : (cancelLanding(record) ?? stopOwnCommand(record) ?? stopBackground(record) ?? NOTHING_RUNS),
        ),
      ),
    },
    {
      id: 'session.stop-background',
      keys: [],
      title: 'Stop a background command or a wake-up…',
      palette: true,
      applies: (scene) => Boolean(selectedRecord(scene)?.session.background?.length),
      run: whenConnected(withSession((_, record) => stopBackground(record) ?? NOTHING_RUNS)),
    },
    {
      id: 'session.retry',
      keys: ['t'],
      title: 'Retry after a failure',
      hint: 'retry',
      caution: 'alone',
      palette: true,
      applies: (scene) => selectedRecord(scene)?.session.state === 'failed',
      run: whenConnected(
        withSession((_, { session }) => ({ effect: call('session/retry', { session: session.id }) })),
      ),
    },
    {
      id: 'session.resume',
      keys: ['R'],
      title: 'Resume, and release all held messages; or else resume the goal',
      hint(scene) {
        const record = selectedRecord(scene);
        return record && hasHeld(record) ? 'release all' : 'resume';
      },
      caution: 'alone',
      palette: true,
      run: whenConnected(withSession(resume)),
    },
    ...WORK_KEYS,
    ...LANDING_KEYS,
    REWIND,
    ...SHELL_KEYS,
    ...ARCHIVE_KEYS,
    PIN,
    {
      id: 'session.compact',
      keys: ['c'],
      title: 'Compact the context',
      hint(scene) {
        const context = selectedRecord(scene)?.session.context;
        return context && contextPercent(context) >= FILLING_PERCENT ? 'compact' : null;
      },
      palette: true,
      run: propose(askToCompact, whyNotCompact),
    },
    {
      id: 'outbox.open',
      keys: ['m'],
      title: 'Go to the outbox: the messages not yet delivered',
      caution: 'last',
      palette: true,
      run: withSession((_, { outbox }) =>
        outbox.length > 0 ? { pane: 'outbox' } : 'All its messages are delivered.',
      ),
    },
    {
      id: 'session.rename',
      keys: ['e'],
      title: 'Rename the session',
      caution: 'last',
      palette: true,
      run: withSession((_, { session: { id, name } }) => ({
        focus: { type: 'rename', session: id, editor: createEditor(unqualified(hostOf(id), name)) },
      })),
    },
    {
      id: 'session.stop',
      keys: ['X'],
      title: 'Stop the agent',
      palette: true,
      run: propose(askToStop, whyNotStop),
    },
    {
      id: 'session.remove',
      keys: ['D'],
      title: 'Remove the session',
      palette: true,
      run: propose(askToRemove),
    },
    {
      id: 'session.discard',
      keys: [],
      title: 'Discard its work, and remove the session…',
      palette: true,
      run: propose(askToDiscard, whyNotDiscard),
    },
    SET_DIRECTORY,
    ...SETTING_KEYS,
    ...MOVE_KEYS,
  ],
};

export const SESSION: ActionGroup = { ...FOR_SELECTED, actions: FOR_SELECTED.actions.map(heedingMarks) };

function rename(focus: FocusOn<'rename'>): ActionResult {
  const name = editorText(focus.editor).trim();
  if (name === '') return 'Type a name first.';
  const done = ({ view }: Scene) => (view.focus === focus ? { focus: PANE } : {});
  return { effect: call('session/rename', { session: focus.session, name }, { done }) };
}

export const renamePage: Page<'rename'> = {
  ...PROMPT_PAGE,
  field: ownField,
  fieldTitle: (scene, { session }) => dockTitle('Rename', { record: recordOf(scene, session) }),
  prompt: (_, focus) => ({ verb: 'save', accept: whenConnected(() => rename(focus)) }),
};

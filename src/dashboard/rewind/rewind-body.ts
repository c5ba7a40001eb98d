/** The turns to pick from, and under them all that the rewind would do. */

import { formatAge, plural, shortCommit } from '../../model/format.ts';
import type { PastTurn, RewindScope } from '../../model/past-turn.ts';
import {
  DOUBT_WORDS,
  describeTurns,
  FILE_FATES,
  type RewindFile,
  type RewindPreview,
} from '../../model/rewind.ts';
import { REWOUND_WORDS } from '../../model/stretches.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { type Line, type Style, span } from '../../terminal/styled.ts';
import { spread, wrap, wrapExact } from '../../terminal/wrap.ts';
import { keyOf } from '../core/lookup.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { isConnected, machineInFocus, whoIsAway } from '../machines/machines.ts';
import { changeCounts } from '../transcript/diff-lines.ts';
import { gapOf, type TextBody } from '../widgets/body.ts';
import { confirmationBody, contentToConfirm, warningLines } from '../widgets/confirmation.ts';
import { blank, hangText, indent, marker } from '../widgets/indent.ts';
import { packed } from '../widgets/packed.ts';
import { theme } from '../widgets/theme.ts';
import {
  answerOf,
  choiceFor,
  doubtsOf,
  isWaiting,
  pickedTurn,
  previewOf,
  type RewindFocus,
  standingTurns,
} from './rewind-view.ts';
import { waitingBody } from './waiting.ts';

const LISTED_FILES = 200;
/** A row as wide as a large window would part a turn from its age. */
const WIDEST = 100;

export const SCOPES: readonly RewindScope[] = ['both', 'files', 'conversation'];

function said(text: string, width: number, style?: Style): Line[] {
  return wrap([span(cleanLine(text), style)], width);
}

export function rewindBody(scene: Scene, focus: RewindFocus): TextBody {
  const name = cleanLine(recordOf(scene, focus.session)?.session.name ?? '');
  if (isWaiting(scene, focus)) return waitingBody(scene, name);
  const turn = pickedTurn(scene, focus);
  const title = focus.isUndo
    ? `Undo the last rewind or discard of ${name}?`
    : `Rewind ${name}${turn === undefined ? '' : ` to before turn ${turn}`}?`;
  return confirmationBody(scene, title, focus.scroll, (width) => partsOf(scene, focus, width).flat());
}

export function rewindShown(scene: Scene, focus: RewindFocus): string | null {
  const preview = previewOf(scene, focus);
  const { session, scope, isUndo, choices, submitted } = focus;
  return preview && !submitted && !isWaiting(scene, focus)
    ? contentToConfirm(scene, [session, scope, isUndo, preview.digest, preview.isAtWork, choices])
    : null;
}

/** The rows that the file in doubt under the cursor takes, counted from the first that scrolls. */
export function doubtPlace(scene: Scene, focus: RewindFocus, width: number): { start: number; end: number } {
  const parts = partsOf(scene, focus, width);
  const start = parts.slice(0, focus.doubt + 1).flat().length;
  return { start, end: start + (parts[focus.doubt + 1]?.length ?? 0) };
}

/** What comes first, then each file in doubt, then the rest. */
function partsOf(scene: Scene, focus: RewindFocus, room: number): Line[][] {
  const width = Math.min(room, WIDEST);
  const gap = gapOf(scene);
  const choosing = focus.isUndo
    ? []
    : [...turnRows(scene, focus, width), ...gap, ...scopeRows(scene, focus, width), ...gap];
  const head = [...gap, ...choosing, ...(focus.refusal ? said(focus.refusal, width, theme.bad) : [])];
  const { preview, error } = answerOf(scene, focus) ?? {};
  if (error && !focus.submitted) return [[...head, ...said(error, width, theme.bad)]];
  if (focus.submitted || !preview) return [[...head, ...said(whatHappens(scene, focus), width, theme.quiet)]];

  const doubts = doubtsOf(scene, focus);
  const [keep, restore] = [keyOf(scene, 'rewind.keep'), keyOf(scene, 'rewind.restore')];
  const question = `${plural(doubts.length, 'file')} in doubt: ${keep} leaves one as it is, ${restore} rewinds it`;
  return [
    [
      ...head,
      ...atWorkRows(scene, preview, width),
      ...(doubts.length > 0 ? said(question, width, theme.attention) : []),
    ],
    ...doubts.map((file, index) => doubtRows(focus, file, index === focus.doubt, width)),
    [
      ...outcomeRows(focus, preview, width),
      ...(preview.notes.length > 0 ? gap : []),
      ...noteRows(preview, width),
    ],
  ];
}

function whatHappens(scene: Scene, { submitted }: RewindFocus): string {
  if (submitted) return 'Rewinding…';
  return isConnected(scene)
    ? 'Finding out what would change…'
    : `This loads once ${whoIsAway(machineInFocus(scene))} is back.`;
}

function turnRows(scene: Scene, focus: RewindFocus, width: number): Line[] {
  const turns = standingTurns(scene, focus);
  const picked = pickedTurn(scene, focus) ?? 0;
  const count = clamp(Math.floor(layoutOf(scene).body / 6), 1, 8);
  const index = turns.findIndex(({ number }) => number === picked);
  const top = clamp(index - Math.floor(count / 2), 0, turns.length - count);
  const digits = String(turns.at(-1)?.number ?? '').length;
  return turns.slice(top, top + count).map((turn) => {
    const { number, message } = turn;
    const style = number === picked ? theme.strong : number < picked ? theme.quiet : undefined;
    const text = `${String(number).padStart(digits)}  ${cleanLine(message) || '(begun by the agent)'}`;
    return spread(
      [marker(number === picked), span(text, style)],
      [span(factsOf(turn, scene.now), theme.quiet)],
      width,
    );
  });
}

function factsOf({ isRunning, rewound, fileCount, at }: PastTurn, now: number): string {
  if (isRunning) return 'running';
  const fact = rewound ? REWOUND_WORDS[rewound] : fileCount > 0 && plural(fileCount, 'file');
  return [fact, formatAge(now - at)].filter(Boolean).join(' · ');
}

function scopeRows(scene: Scene, { scope }: RewindFocus, width: number): Line[] {
  const options = SCOPES.map((option) =>
    option === scope ? [span(`● ${option}`, theme.strong)] : [span(`○ ${option}`, theme.quiet)],
  );
  return packed([...options, [span(keyOf(scene, 'rewind.scope'), theme.person)]], span('  '), width);
}

function atWorkRows(scene: Scene, { isAtWork }: RewindPreview, width: number): Line[] {
  const [wait, interrupt] = [keyOf(scene, 'rewind.confirm'), keyOf(scene, 'rewind.interrupt')];
  const offer = `A turn is running. ${wait} waits for its end, and ${interrupt} interrupts it.`;
  return isAtWork ? warningLines([offer], width) : [];
}

function doubtRows(focus: RewindFocus, file: RewindFile, hasCursor: boolean, width: number): Line[] {
  const choice = choiceFor(focus, file.path);
  const verb = choice === undefined ? '?' : choice === 'keep' ? 'leave' : FILE_FATES[file.change];
  const name = [span(`${verb} `, choice ? theme.person : theme.attention), span(revealLine(file.path))];
  return [
    ...hangText(marker(hasCursor), name, width, wrapExact),
    ...indent(blank(4), width, (room) => said(file.doubt ? DOUBT_WORDS[file.doubt] : '', room, theme.quiet)),
  ];
}

function outcomeRows(focus: RewindFocus, preview: RewindPreview, width: number): Line[] {
  const { commits } = preview;
  const files = preview.files.filter(({ doubt }) => !doubt);
  const verbWidth = files.reduce((most, { change }) => Math.max(most, FILE_FATES[change].length), 0);
  const fileRows = (file: RewindFile) => {
    const verb = span(
      `  ${FILE_FATES[file.change].padEnd(verbWidth)} `,
      file.change === 'delete' ? theme.bad : theme.quiet,
    );
    return hangText(verb, [span(`${revealLine(file.path)} `), ...changeCounts(file)], width, wrapExact);
  };
  const others = files.length < preview.files.length ? 'other file' : 'file';
  const counted = files.length > 0 ? `Changes ${plural(files.length, others)}:` : `Changes no ${others}.`;
  return [
    ...said(counted, width),
    ...files.slice(0, LISTED_FILES).flatMap(fileRows),
    ...(files.length > LISTED_FILES ? [[span(`  and ${files.length - LISTED_FILES} more`)]] : []),
    ...(commits.length > 0
      ? said(
          `${focus.isUndo ? 'Moves its branch by' : 'Takes back'} ${plural(commits.length, 'commit')}:`,
          width,
        )
      : []),
    ...commits.flatMap(({ id, subject }) =>
      hangText(span(`  ${shortCommit(cleanLine(id))} `, theme.quiet), [span(cleanLine(subject))], width),
    ),
    ...said(describeConversation(focus, preview), width),
  ];
}

function describeConversation({ isUndo }: RewindFocus, { conversation, turns }: RewindPreview): string {
  if (conversation === 'kept') return 'The conversation stays as it is.';
  if (conversation === 'told') return 'The agent keeps its conversation, and is told what was undone.';
  // What is undone may itself be an undo, so only the notes say which way it goes.
  return isUndo ? 'The conversation is put back as it was.' : `The agent forgets ${describeTurns(turns)}.`;
}

function noteRows({ notes }: RewindPreview, width: number): Line[] {
  return notes.flatMap((note) => hangText(span('· ', theme.quiet), [span(cleanLine(note))], width));
}

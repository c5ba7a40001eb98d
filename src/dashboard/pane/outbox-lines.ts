import { plural } from '../../model/format.ts';
import { type Delivery, type Message, waitsForPerson } from '../../model/message.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, type Style, span } from '../../terminal/styled.ts';
import { spread, wrap } from '../../terminal/wrap.ts';
import { keyOf, withAdvice } from '../core/lookup.ts';
import { authorSpan, imagesLine, REEVE_MARK } from '../transcript/message-lines.ts';
import { theme } from '../widgets/theme.ts';
import type { Pane } from './pane.ts';

const DELIVERY_STYLES: Record<Delivery, Style> = {
  queued: theme.quiet,
  sent: theme.working,
  delivered: theme.good,
  held: theme.attention,
  uncertain: theme.attention,
  failed: theme.bad,
};

/** The undelivered messages in at most `height` rows, under one that counts them and names their keys. */
export function outboxLines(
  pane: Pane,
  { session, outbox }: SessionRecord,
  width: number,
  height: number,
): Line[] {
  const { sending } = pane.scene.view;
  const isPicked = ({ id }: Message) => pane.focused === 'outbox' && id === pane.message;
  const blocks = [
    ...outbox.map((message, index) => {
      const repeatsNote = !isPicked(message) && message.note === outbox[index - 1]?.note;
      return messageLines(
        repeatsNote ? { ...message, note: null } : message,
        isPicked(message),
        session,
        width,
      );
    }),
    ...sending
      .filter((entry) => entry.session === session.id)
      .map(({ text }) => [
        spread([span(`› ${preview(text)}`, theme.quiet)], [span('sending', theme.quiet)], width),
      ]),
  ];
  if (blocks.length === 0 || height < 1) return [];

  const summary = outbox.length > 0 ? [summaryLine(pane, outbox, width)] : [];
  const room = height - summary.length;
  const untilPicked = blocks.slice(0, outbox.findIndex(isPicked) + 1);
  const pickedEnd = untilPicked.flat().length;
  const top = Math.max(0, Math.min(pickedEnd - room, pickedEnd - (untilPicked.at(-1)?.length ?? 0)));
  return [...summary, ...blocks.flat().slice(top, top + room)];
}

/** Counts the messages that go nowhere without the person, or is null if there are none. */
export function waitingCount(messages: readonly Message[]): string | null {
  const waiting = messages.filter(waitsForPerson);
  if (waiting.length === 0) return null;
  return `${waiting.length} ${waiting.every(({ delivery }) => delivery === 'held') ? 'held' : 'undelivered'}`;
}

function summaryLine({ scene, focused }: Pane, outbox: Message[], width: number): Line {
  const held = outbox.filter((message) => message.delivery === 'held').length;
  const inDoubt = outbox.filter(waitsForPerson).length - held;
  const key = focused === 'outbox' ? '' : keyOf(scene, 'outbox.open');
  const open = key ? [span(`${key} outbox`, theme.quiet)] : [];
  const loud = { ...theme.attention, ...theme.strong };
  if (held > 0) {
    const release = `releases ${held === 1 ? 'it' : 'them'}`;
    return spread([span(withAdvice(scene, `${held} held`, 'session.resume', release), loud)], open, width);
  }
  if (inDoubt > 0) return spread([span(`${inDoubt} to resend or remove`, loud)], open, width);
  return spread([span(`${plural(outbox.length, 'message')} to deliver`, theme.quiet)], open, width);
}

function messageLines(
  { text, mode, delivery, note, review, from, images = [] }: Message,
  picked: boolean,
  { turn }: Session,
  width: number,
): Line[] {
  const left = [
    ...(picked || !from ? [span(picked ? '▸ ' : '› ', theme.person)] : [REEVE_MARK]),
    ...(from ? [authorSpan(from)] : []),
    span(preview(text), picked ? theme.strong : undefined),
  ];
  const hasNothingToJoin = mode === 'steer' && (turn === null || turn.phase === 'requested');
  const right = [
    span(hasNothingToJoin ? '' : `${review ? 'review' : mode} · `, theme.quiet),
    span(delivery, DELIVERY_STYLES[delivery]),
  ];
  const notes = note ? wrap([span(cleanLine(note), theme.quiet)], width - 2) : [];
  const attached =
    images.length > 0
      ? [
          imagesLine(
            images.map(({ name }) => name),
            width - 2,
          ),
        ]
      : [];
  return [spread(left, right, width), ...[...attached, ...notes].map((row) => [span('  '), ...row])];
}

function preview(text: string): string {
  return cleanLine(text.slice(0, 400));
}

/** What the model is told of its session's mode, in the same words on every agent. */
import type { AgentEvent, OutgoingMessage } from '../../agents/contract.ts';
import { type Approvals, isSandboxed, isUnattended, type Mode, type Session } from '../../model/session.ts';

const BY_CALLING = 'To ask for more, make the tool call that you need, with your reason:';
const LEAVE_UNDONE = 'Do not work around a denial: say in your last message what is left undone.';
const ASKING: Record<Approvals, string> = {
  ask: `${BY_CALLING} the user or their grants decide.`,
  strict: `Edits and commands may need approval also within these terms. ${BY_CALLING} the user or their grants decide.`,
  auto: `${BY_CALLING} an automatic reviewer or the user decides.`,
  granted: `Nobody is there to ask. ${BY_CALLING} it is denied unless a grant of the user's covers it. ${LEAVE_UNDONE}`,
  never: `Nobody is asked for more: whatever would need approval is denied. ${LEAVE_UNDONE}`,
};

function termsOf(session: Session): string | undefined {
  const { mode, elsewhere } = session;
  if (!mode || elsewhere) return undefined;
  const isConfined = isSandboxed(session);
  const approvals = isUnattended(session) ? 'granted' : mode.approvals;
  const sentences = [
    'The terms of this session, in place of any earlier ones:',
    mode.plan && 'You are in plan mode: change nothing until the user approves your plan.',
    accessOf(mode, isConfined),
    networkOf(mode, isConfined),
    isConfined && approvals !== 'never' && 'A call that the sandbox blocks must ask to run outside it.',
    ASKING[approvals],
  ];
  return sentences.filter(Boolean).join(' ');
}

function accessOf({ access, addDirs }: Mode, isConfined: boolean): string {
  if (access === 'full') return "Access is full, apart from what the user's rules forbid.";
  const files =
    access === 'read-only'
      ? 'Access is read-only.'
      : `You may edit files in ${['your working directory', ...addDirs].join(', ')}, apart from git's and agents' settings.`;
  return `${files} ${isConfined ? 'Commands run in a sandbox that holds them to that.' : 'Commands are not confined, and may need approval.'}`;
}

function networkOf({ access, network }: Mode, isConfined: boolean): string {
  if (network)
    return isConfined || access === 'full' ? 'The network is open.' : 'You may fetch from the web.';
  return isConfined
    ? 'The network is closed to them, apart from hosts that the user allows.'
    : 'Use of the network may need approval too.';
}

/** Knows which terms are in the model's context. Where that is in doubt, they are told again. */
export class ToldTerms {
  private told: string | undefined;

  /** An agent's own command may call no model, or take no instructions, so it does not count. */
  forTurn(session: Session, messageText: string): OutgoingMessage['terms'] {
    const text = termsOf(session);
    const areNew = text !== this.told;
    if (!messageText.startsWith('/')) this.told = text;
    return text === undefined ? undefined : { text, areNew };
  }

  forSteer(session: Session): OutgoingMessage['terms'] {
    const text = termsOf(session);
    return text === undefined ? undefined : { text, areNew: false };
  }

  hear({ type }: AgentEvent): void {
    if (['identified', 'opened', 'compacted', 'cleared', 'undelivered'].includes(type)) this.forget();
  }

  forget(): void {
    this.told = undefined;
  }
}

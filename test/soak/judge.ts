/** Holds what Reeve acknowledged and recorded against the evidence. Each function returns the faults that it finds. */
import type { Source } from '../../src/api/source.ts';
import type { LedgerRow } from '../../src/model/decision.ts';
import { OUTCOMES } from '../../src/model/decision.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { type Message, waitsForPerson } from '../../src/model/message.ts';
import type { Session } from '../../src/model/session.ts';
import { commandIn, type Evidence, messageIn } from './evidence.ts';
import type { Person, Verdict } from './person.ts';
import type { Shutdown, Victim } from './victims.ts';

export interface Kill {
  victim: Victim | Shutdown;
  at: number;
  sparesTalkers?: boolean;
}

/** Call it with all sessions at rest, after a last turn in each has shown the model its whole history. */
export function judgeMessages(stored: Message[], person: Person, evidence: Evidence): string[] {
  const faults = [];
  const names = stored.map(({ text }) => messageIn(text));
  for (const name of person.acknowledgedMessages) {
    if (!names.includes(name)) faults.push(`${name} was acknowledged, and is not on record.`);
  }
  for (const [index, message] of stored.entries()) {
    const name = names[index] ?? message.text;
    const heard = evidence.timesHeard(name);
    const says = `${name} of session ${message.session} is ${message.delivery}`;
    if (names.indexOf(name) < index) faults.push(`${name} is on record twice.`);
    if (heard > 1) faults.push(`${says}, and reached the model ${heard} times.`);
    if (heard === 0 && !waitsForPerson(message)) faults.push(`${says}, and never reached the model.`);
    if (heard > 0 && message.delivery === 'held') faults.push(`${says}, and reached the model.`);
  }
  return faults;
}

export function judgeDecisions(ledger: LedgerRow[], { verdicts }: Person, evidence: Evidence): string[] {
  const faults = [];
  const acknowledged = verdicts.filter(({ reply }) => reply === 'acknowledged');
  for (const { command, request, type } of acknowledged) {
    if (!ledger.some((row) => row.request.id === request.id && row.decision === OUTCOMES[type]))
      faults.push(`The decision to ${type} ${command} was acknowledged, and is not in the ledger.`);
  }
  for (const command of repeated(acknowledged.map(({ command }) => command)))
    faults.push(`Two decisions on ${command} were acknowledged.`);
  for (const command of repeated(evidence.ran())) faults.push(`${command} ran twice.`);

  const approved = ledger.flatMap(({ decision, request }) =>
    decision === 'approved' && request.kind === 'command' ? commandIn(request.command) : [],
  );
  const mayRun = ({ type, reply }: Verdict) => type === 'approve' && reply !== 'refused';
  for (const command of evidence.ran()) {
    if (!approved.includes(command) || !verdicts.some((one) => one.command === command && mayRun(one)))
      faults.push(`${command} ran without approval.`);
  }
  return faults;
}

/** With all sessions at rest, an approved command has run, unless its agent went down after asking for it. */
export function judgeApprovals(verdicts: Verdict[], sessions: Session[], kills: Kill[], evidence: Evidence) {
  const ran = evidence.ran();
  return verdicts.flatMap(({ command, request, type, reply }) => {
    if (type !== 'approve' || reply !== 'acknowledged' || ran.includes(command)) return [];
    const session = sessions.find(({ id }) => id === request.session);
    const isFatal = ({ victim, at, sparesTalkers }: Kill) =>
      !sparesTalkers &&
      at > (evidence.issuedAt.get(command) ?? at) &&
      (victim === session?.agent ||
        victim === 'SIGTERM' ||
        ((victim === 'supervisor' || victim === 'restart --now') && !session?.capabilities.survivesCrash));
    return kills.some(isFatal) ? [] : `${command} of ${session?.name} was approved, and never ran.`;
  });
}

export async function readLedger(source: Source, before?: number): Promise<LedgerRow[]> {
  const page = await source.call('ledger/list', { limit: LIMITS.ledgerPage, before });
  return page.length < LIMITS.ledgerPage ? page : [...page, ...(await readLedger(source, page.at(-1)?.seq))];
}

function repeated(names: string[]): string[] {
  return names.filter((name, index) => names.indexOf(name) < index);
}

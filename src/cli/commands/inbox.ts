import { type Command, Option } from 'commander';
import { grantJson, requestJson } from '../../client/json.ts';
import { byPrefix } from '../../client/lookup.ts';
import { recordOf } from '../../client/until.ts';
import { type Decision, editedCommand, OUTCOMES } from '../../model/decision.ts';
import { plural } from '../../model/format.ts';
import { describeCover } from '../../model/grant.ts';
import { groupRequests, likenessOf } from '../../model/identical-requests.ts';
import { inboxOf } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';
import { type Question, questionsOf, type Request } from '../../model/request.ts';
import { asObject } from '../../model/request-wording.ts';
import { revealLine } from '../../terminal/clean.ts';
import { define, type OpenDashboard, printing, readText, wantsJson } from '../core/command.ts';
import { withAllMachines, withSupervisor } from '../core/machine.ts';
import { type Printout, print } from '../core/output.ts';
import { groupText } from '../core/request-text.ts';

export function addInbox(program: Command, openDashboard: OpenDashboard): void {
  define(program, {
    usage: 'inbox',
    summary: 'list the open requests, oldest first',
    example: 'reeve inbox',
  })
    .option('--popup', 'answer them on a screen that closes when none is left, as in `tmux display-popup -E`')
    .action(async ({ popup }: { popup?: boolean }, command: Command) => {
      if (!popup || wantsJson(command)) return print(await list(), wantsJson(command));
      return openDashboard({ type: 'answer' });
    });

  define(program, {
    usage: 'approve <request>',
    summary: 'approve a request, once or always',
    example: 'reeve approve 9c2',
  })
    .option('--always', 'also make a standing grant for it, for every agent in its repository')
    .addOption(
      new Option('--command <line>', 'run this in place of the command that it asks about').conflicts(
        'always',
      ),
    )
    .action(
      printing((id: string, { always, command }: { always?: boolean; command?: string }) =>
        always ? approveAlways(id) : decide(id, () => ({ type: 'approve', command })),
      ),
    );

  define(program, {
    usage: 'deny <request>',
    summary: 'deny a request, or dismiss a question',
    example: 'reeve deny 9c2 --reason "Use pnpm in this project"',
  })
    .option('--reason <text>', 'tell the model why')
    .action(
      printing(async (id: string, options: { reason?: string }) => {
        const reason = options.reason && (await readText([options.reason]));
        return decide(id, () => ({ type: 'deny', reason }));
      }),
    );

  define(program, {
    usage: 'answer <request> <text...>',
    summary: 'answer with one text for each question: an option, its number, or your own words',
    example: 'reeve answer 9c2 Markdown',
  }).action(
    printing(async (id: string, words: string[]) => {
      const texts = await Promise.all(words.map((word) => readText([word])));
      return decide(id, (questions) => ({ type: 'answer', answers: toAnswers(questions, texts) }));
    }),
  );
}

function list(): Promise<Printout> {
  return withAllMachines(async (source, overview) => {
    const inbox = inboxOf(overview);
    const sessionOf = ({ session }: Request) => recordOf(source, session).session;
    const groups = groupRequests(inbox, (request) => likenessOf(request, sessionOf(request)));
    const texts = groups.map((group) => groupText(group, sessionOf));
    return { json: inbox.map(requestJson), text: texts.join('\n\n') || 'Nothing is waiting for you.' };
  });
}

function decide(typed: string, decisionFor: (questions: Question[]) => Decision): Promise<Printout> {
  return withSupervisor(async (source, overview) => {
    // One that is not open is left to the supervisor, which knows what became of it.
    const request = byPrefix(inboxOf(overview), typed, 'request', ({ id }) => id);
    const decision = decisionFor(request ? questionsOf(request) : []);
    await source.call('request/decide', { request: request?.id ?? typed, digest: request?.digest, decision });
    const outcome = OUTCOMES[decision.type];
    const command = editedCommand(decision);
    const asked = request ? asObject(request) : typed;
    return {
      json: { request: request?.id, session: request?.session, decision: outcome, command },
      text: `You ${outcome} ${revealLine(command === undefined ? asked : `it, edited to: ${command}`)}`,
    };
  });
}

function approveAlways(typed: string): Promise<Printout> {
  return withSupervisor(async (source, overview) => {
    const request = byPrefix(inboxOf(overview), typed, 'request', ({ id }) => id);
    if (!request)
      throw new Problem('not-found', `There is no open request "${typed}". \`reeve inbox\` lists them.`);
    const { id, session, digest, summary } = request;
    const { covers, repo, waiting, whyNot } = await source.call('grant/offer', { request: id });
    if (covers.length === 0) {
      const cause = `No standing grant is offered, as ${whyNot}, so nothing was done.`;
      throw new Problem('failed', `${cause} To decide it once, leave out --always.`);
    }
    const grants = await source.call('grant/always', { request: id, digest, covers });
    const lines = [
      `You approved ${asObject({ summary })}`,
      ...grants.map(({ cover }) => `Always allowed, for every agent in ${repo}: ${describeCover(cover)}`),
      ...(waiting.length > 0 ? [`That also answered ${plural(waiting.length, 'waiting request')}.`] : []),
      `To take it back: ${grants.map((grant) => `reeve grant revoke ${grant.id}`).join('; ')}`,
    ];
    return {
      json: { request: id, session, decision: OUTCOMES.approve, grants: grants.map(grantJson) },
      text: lines.map(revealLine).join('\n'),
    };
  });
}

function toAnswers(questions: Question[], texts: string[]): string[][] {
  const [only, ...others] = questions;
  const oneEach = only && others.length === 0 ? [texts.join(only.multiple ? ',' : ' ')] : texts;
  return oneEach.map((text, index) => {
    const question = questions[index];
    if (text === '' || !question) return [];
    const isList = question.multiple && !question.options.some(({ label }) => label === text);
    return (isList ? text.split(/\s*,\s*/) : [text]).map((choice) => toLabel(question, choice));
  });
}

function toLabel({ options }: Question, text: string): string {
  const named =
    options.find(({ label }) => label === text) ??
    options.find(({ label }) => label.toLowerCase() === text.toLowerCase());
  const numbered = /^\d+$/.test(text) ? options[Number(text) - 1] : undefined;
  return (named ?? numbered)?.label ?? text;
}

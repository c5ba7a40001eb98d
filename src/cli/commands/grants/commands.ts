import type { Command } from 'commander';
import type { Params } from '../../../api/methods.ts';
import type { Source } from '../../../api/source.ts';
import { grantJson, ledgerJson } from '../../../client/json.ts';
import { byPrefix, findSession } from '../../../client/lookup.ts';
import { draftFrom, type GrantFields } from '../../../config/grant-file.ts';
import { changedFilesOf, describeChangedFile } from '../../../model/followed-file.ts';
import { plural } from '../../../model/format.ts';
import { describeGoalsAfterPause } from '../../../model/goal-wording.ts';
import {
  consequencesOf,
  describeCover,
  type Grant,
  type GrantDraft,
  grantState,
} from '../../../model/grant.ts';
import { hostOf, qualified } from '../../../model/host.ts';
import type { Overview } from '../../../model/overview.ts';
import { Problem } from '../../../model/problem.ts';
import { digestOf } from '../../../system/files.ts';
import { revealLine } from '../../../terminal/clean.ts';
import { define, defineGroup, printing, repeatable } from '../../core/command.ts';
import { absolute, directoryThere, withAllMachines, withSupervisor } from '../../core/machine.ts';
import type { Printout } from '../../core/output.ts';
import { table } from '../../core/table.ts';
import { ledgerTable, localTime } from '../ledger/ledger-text.ts';
import { suggest } from './suggest.ts';
import { readTeamOrPrivateFile } from './team-file.ts';

type Flags = Omit<GrantFields, 'answer' | 'answers' | 'facts' | 'pins' | 'expires'> & {
  answer?: string[];
  fact?: string[];
  pin?: string[];
};

const EXAMPLE = '--command "npm test" --prefix --repo . --always';

export function addGrants(program: Command): void {
  const subcommand = defineGroup(
    program,
    'grant',
    'decide requests in advance, for a while or always',
    `add ${EXAMPLE}`,
  );

  withGrantFlags(
    subcommand('add', 'add a grant; it also decides requests that are waiting', `add ${EXAMPLE}`),
  ).action(printing(add));
  withGrantFlags(
    subcommand(
      'try',
      'show which past requests a grant would have covered',
      'try --command "git log" --prefix --dir .',
    ),
  ).action(printing(tryOut));
  subcommand('suggest', 'propose standing grants for what you keep approving', 'suggest --repo .')
    .option('--repo <dir>', 'only for this repository')
    .action(printing(suggest));
  subcommand('ls', 'list the active grants', 'ls --all')
    .option('--all', 'also those that have ended lately')
    .action(printing(list));
  subcommand('revoke <grant>', 'end a grant now', 'revoke 7be').action(printing(revoke));
  subcommand(
    'load <file>',
    "add the grants of a TOML or JSON file, yours or a repository's, each only once",
    'load ~/grants.toml',
  )
    .option(
      '--follow',
      'from now on, it allows nothing once the file is changed or deleted, until you load it again',
    )
    .option('--no-follow', 'end that')
    .action(printing(load));

  for (const [usage, paused, summary, text] of [
    [
      'pause',
      true,
      'suspend all allow grants and goals, until `reeve unpause`',
      'Grants and goals are paused. Deny grants stay in force.',
    ],
    ['unpause', false, 'let grants decide, and goals go on', 'Grants are in force again.'],
  ] as const) {
    define(program, { usage, summary, example: `reeve ${usage}` }).action(
      printing(() =>
        withAllMachines(async (source) => {
          await source.call('grant/pause', { paused });
          return {
            json: { paused },
            text: paused ? text : `${text}${describeGoalsAfterPause(source.state.overview)}`,
          };
        }),
      ),
    );
  }
}

function withGrantFlags(command: Command): Command {
  return command
    .option('--command <command>', 'cover this exact command')
    .option('--prefix', 'and any plain arguments after it; "git add && git commit" covers each')
    .option('--edit <glob>', 'cover edits to these files')
    .option('--tool <name>', 'cover calls of this tool')
    .option('--domain <name>', 'cover a host that a confined command reaches, or all below it: *.example.com')
    .option('--question <text>', 'cover this exact question')
    .option(
      '--answer <text>',
      'with this answer; with --fact, one that a model may pick (repeatable)',
      repeatable,
    )
    .option('--fact <text>', 'something for the model to pick by (repeatable)', repeatable)
    .option('--session <session>', 'in this session')
    .option('--dir <dir>', 'or in every session of this directory')
    .option('--repo <dir>', 'or in this repository, with its subfolders and worktrees')
    .option('--always', 'until you revoke it, in place of --for and --uses')
    .option('--for <duration>', 'until it expires, as in 2h')
    .option('--uses <count>', 'at most this many times', Number)
    .option(
      '--pin <file>',
      "only while this file, in the grant's directory, is unchanged (repeatable)",
      repeatable,
    )
    .option('--deny', 'deny instead; takes no --uses')
    .option('--name <name>', 'a note for yourself');
}

function draftOf({ answer, fact, pin, dir, repo, ...flags }: Flags, overview: Overview): GrantDraft {
  const isFixed = !fact && answer?.length === 1;
  const answers = isFixed ? { answer: answer[0] } : { answers: answer, facts: fact };
  if (Number.isNaN(flags.uses)) throw new Problem('usage', 'uses: this must be a number.');
  return withSessionId(
    draftFrom({
      ...flags,
      ...answers,
      pins: pin,
      dir: dir && directoryThere(dir),
      repo: repo && directoryThere(repo),
    }),
    overview,
  );
}

function withSessionId(draft: GrantDraft, overview: Overview): GrantDraft {
  return draft.session === undefined
    ? draft
    : { ...draft, session: findSession(overview, draft.session).session.id };
}

function add(flags: Flags): Promise<Printout> {
  return withSupervisor(async (source, overview) => {
    const grant = await source.call('grant/add', draftOf(flags, overview));
    const isKnown = overview.grants?.some(({ id }) => id === grant.id);
    const notes = isKnown ? ['This grant stands already, so none was added.'] : consequencesOf(grant);
    return {
      json: grantJson(grant),
      text: [grantTable([grant], overview), ...notes].join('\n') + pauseNote(overview),
    };
  });
}

function tryOut(flags: Flags): Promise<Printout> {
  return withSupervisor(async (source, overview) => {
    const { tried, covered, latest } = await source.call('grant/try', draftOf(flags, overview));
    const summary = `It would have covered ${covered} of the last ${plural(tried, 'request')}.`;
    return {
      json: latest.map(ledgerJson),
      text: covered > 0 ? `${summary}\n${ledgerTable(latest)}` : summary,
    };
  });
}

function list({ all }: { all?: boolean }): Promise<Printout> {
  return withAllMachines(async (source, overview) => {
    const listed = await source.call('grant/list', {});
    const grants = listed.filter((grant) => all || grantState(grant, Date.now()) === 'active');
    const changes = changedFilesOf(listed).map(({ path }) => `\n${revealLine(describeChangedFile(path))}`);
    const text =
      grants.length > 0 ? grantTable(grants, overview) : 'No grant is active. See `reeve grant add --help`.';
    return { json: grants.map(grantJson), text: text + changes.join('') + pauseNote(overview) };
  });
}

function revoke(typed: string): Promise<Printout> {
  return withSupervisor(async (source, overview) => {
    const id = byPrefix(overview.grants ?? [], typed, 'grant', (grant) => grant.id)?.id ?? typed;
    await source.call('grant/revoke', { grant: id });
    return { json: { id, state: 'revoked' }, text: `Revoked ${id}.` };
  });
}

function load(typed: string, { follow }: { follow?: boolean }): Promise<Printout> {
  return withSupervisor(async (source, overview) => {
    const path = absolute(typed);
    // First, so that a change in between is one that the supervisor finds.
    const version = { path, sha256: digestOf(path) ?? '' };
    const read = readTeamOrPrivateFile(path);
    const grants = await loadGrants(source, overview, { ...read, version, follow });
    const following = grants.some(({ followed }) => followed)
      ? '\nOnce the file is changed or deleted, it allows nothing until you load it again. Its deny grants stay.'
      : '';
    const isSpent = grants.some((grant) => grantState(grant, Date.now()) !== 'active');
    const note = isSpent
      ? '\nLoading again renews nothing. To grant it anew, give the entry another name.'
      : '';
    const isDropped = ({ id, file, ended }: Grant) =>
      file === read.file && (!ended || ended.withFile) && !grants.some((grant) => grant.id === id);
    const dropped =
      overview.grants
        ?.filter(isDropped)
        .map(
          ({ id, deny, cover }) =>
            `\nRevoked ${id}, which the file no longer holds.${deny ? ` It forbade agents to ${revealLine(describeCover(cover))}` : ''}`,
        ) ?? [];
    return {
      json: grants.map(grantJson),
      text: grantTable(grants, overview) + dropped.join('') + note + following + pauseNote(overview),
    };
  });
}

export function loadGrants(
  source: Source,
  overview: Overview,
  { drafts, ...file }: Params<'grant/load'>,
): Promise<Grant[]> {
  return source.call('grant/load', {
    ...file,
    drafts: drafts.map((draft) => withSessionId(draft, overview)),
  });
}

function pauseNote({ paused }: Overview): string {
  return paused ? '\nAllow grants are paused until `reeve unpause`.' : '';
}

function grantTable(grants: Grant[], { records }: Overview): string {
  const rows = grants.map((grant) => [
    grant.id,
    grantState(grant, Date.now()),
    grant.uses === null ? '-' : `${grant.usesLeft} of ${grant.uses}`,
    grant.always ? 'never' : localTime(grant.expiresAt),
    grant.session
      ? (records.find(({ session }) => session.id === grant.session)?.session.name ?? grant.session)
      : `${grant.repo === undefined ? '' : 'repo '}${qualified(hostOf(grant.id), grant.dir)}`,
    revealLine(`${grant.deny ? 'never' : 'may'} ${describeCover(grant.cover)}`) +
      (grant.pins.length > 0 ? ` (${plural(grant.pins.length, 'pin')})` : ''),
    grant.name ?? '',
  ]);
  return table([['ID', 'STATE', 'USES LEFT', 'EXPIRES', 'FOR', 'GRANT', 'NAME'], ...rows]);
}

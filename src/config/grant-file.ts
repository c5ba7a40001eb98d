/** A file of grants, in TOML or JSON. Only a person's own command loads one. */
import { lstatSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import type { Cover, GrantDraft } from '../model/grant.ts';
import { describeError, Problem } from '../model/problem.ts';
import { parseDuration } from './duration.ts';
import { readWith, Switch, Text, table } from './fields.ts';
import { parseTomlOrJson, readUserFile } from './user-file.ts';

const Texts = z
  .array(z.string().min(1), 'this must be a list of texts, as in ["a", "b"].')
  .min(1, 'this is empty.')
  .optional();
const TIME_WITH_ZONE = 'this must be a real date and time with its zone, as in 2030-01-31T18:00:00Z.';

/** The same names as the flags of `reeve grant add`. */
const Fields = table({
  name: Text.optional(),
  command: Text.optional(),
  prefix: Switch.optional(),
  edit: Text.optional(),
  tool: Text.optional(),
  domain: Text.optional(),
  question: Text.optional(),
  answer: Text.optional(),
  answers: Texts,
  facts: Texts,
  deny: Switch.optional(),
  session: Text.optional(),
  dir: Text.optional(),
  repo: Text.optional(),
  always: Switch.optional(),
  for: Text.optional(),
  expires: z
    .preprocess(
      (time) => (time instanceof Date ? time.toISOString() : time),
      z.iso.datetime({ offset: true, error: TIME_WITH_ZONE }),
    )
    .optional(),
  uses: z.number('this must be a number, without quotes.').optional(),
  pins: z.array(z.string(), 'this must be a list of files, as in ["package.json"].').optional(),
});
export type GrantFields = z.infer<typeof Fields>;

export const GrantList = z.array(
  readWith(Fields, draftFrom),
  'this must be a list of grants, each under [[grants]].',
);

const GrantFile = table({ grants: GrantList.default([]) });

export function readGrantFile(path: string): GrantDraft[] {
  checkPrivate(path);
  return parseGrantFile(path);
}

/** Whoever calls this must check who can have written it. A relative `repo` starts at the file's folder. */
export function parseGrantFile(path: string): GrantDraft[] {
  return parseTomlOrJson(readUserFile(path), GrantFile).grants.map((draft) =>
    draft.repo === undefined || draft.repo.startsWith('~')
      ? draft
      : { ...draft, repo: resolve(dirname(path), draft.repo) },
  );
}

/** A file that grants anything must be one that only the person can have written. */
export function checkPrivate(path: string): void {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  const refuse = (cause: string) => new Problem('failed', `${path} ${cause}`);
  if (!stat) throw refuse('does not exist. Check the path.');
  if (!stat.isFile()) throw refuse('is not a regular file. Name the file itself, not a link.');
  if (stat.uid !== process.getuid?.())
    throw refuse('belongs to another user. Read it, and make a copy of your own.');
  if (stat.mode & 0o077) throw refuse(`is open to other users. Run \`chmod 600\` on it.`);
}

export function draftFrom(fields: GrantFields): GrantDraft {
  const { name, deny, session, dir, repo, always, uses, pins, expires } = fields;
  const draft = {
    name,
    deny,
    cover: coverFrom(fields),
    session,
    dir,
    repo,
    always: always || undefined,
    uses,
    pins,
  };
  try {
    return {
      ...draft,
      forMs: fields.for === undefined ? undefined : parseDuration(fields.for),
      expiresAt: expires === undefined ? undefined : Date.parse(expires),
    };
  } catch (error) {
    throw new Problem('usage', `for: ${describeError(error)}`);
  }
}

function coverFrom(fields: GrantFields): Cover {
  const { command, prefix, edit, tool, domain, question, answer, answers, facts } = fields;
  const refuse = (sentence: string) => new Problem('usage', sentence);
  if ([command, edit, tool, domain, answer, answers].filter((value) => value !== undefined).length !== 1) {
    throw refuse('a grant covers one thing. Give one of: command, edit, tool, domain, answer, answers.');
  }
  const empty = Object.entries({ command, edit, tool, domain }).find(([, text]) => text?.trim() === '');
  if (empty) throw refuse(`${empty[0]}: this is empty.`);
  if (prefix && !command) throw refuse('prefix: this goes with a command.');
  if (facts && !answers) throw refuse('facts: these go with a list of answers.');
  if (question && !answer && !answers)
    throw refuse('question: this goes with an answer, or a list of answers.');
  if (command) return { type: prefix ? 'prefix' : 'command', command };
  if (edit) return { type: 'edit', glob: edit };
  if (tool) return { type: 'tool', tool };
  if (domain) return { type: 'domain', domain: domain.trim() };
  if (answer && question) return { type: 'answer', question, answer };
  if (answers && facts) return { type: 'pick', question, answers, facts };
  throw refuse(
    answers
      ? 'facts: a list of answers needs facts to pick by.'
      : 'question: an answer needs its exact question.',
  );
}

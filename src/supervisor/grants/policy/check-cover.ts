/** Refuses what a grant may not say, with the field and the reason. */
import { isIP } from 'node:net';
import { type Cover, prefixesIn } from '../../../model/grant.ts';
import { refuse } from '../../../model/problem.ts';
import { parses } from '../../../system/shell-syntax.ts';
import { wordsOf } from './match.ts';
import { whyNotDelegated } from './parts.ts';
import { callsReeve, onlyLaunches } from './programs.ts';

export function checkCover(cover: Cover, deny: boolean): void {
  switch (cover.type) {
    case 'command':
    case 'prefix': {
      if (!parses(cover.command))
        refuse('command', 'this does not parse as a shell command. Check its quotes.');
      if (!deny && callsReeve(cover.command)) refuse('command', 'a call of reeve is never granted.');
      if (cover.type === 'command') break;
      for (const prefix of deny ? [cover.command] : prefixesIn(cover.command)) checkPrefix(prefix, deny);
      break;
    }
    case 'domain':
      checkDomain(cover.domain, deny);
      break;
    case 'tool':
      if (/^(bash|shell|exec(_command)?|edit|write|apply_patch)$/i.test(cover.tool)) {
        refuse('tool', 'commands and edits are not asked about as tools. Cover a command or a glob instead.');
      }
      break;
    case 'edit':
      if (/(^|\/)\.\.(\/|$)|^[!~]/.test(cover.glob))
        refuse('edit', 'a glob is relative to the directory, or a whole path, with no "..", "~" or "!".');
      break;
    case 'answer':
    case 'pick': {
      if (deny) refuse('deny', 'a question cannot be denied by a grant. Give it an answer instead.');
      const why = whyNotDelegated({ text: cover.question ?? '', secret: false });
      if (why) refuse('question', `${why}, so it always goes to you.`);
      break;
    }
  }
}

function checkPrefix(command: string, deny: boolean): void {
  const words = wordsOf({ type: 'prefix', command }) ?? refuse('prefix', whyNotPlain(command));
  if (!deny && onlyLaunches(words)) {
    refuse(
      'prefix',
      `\`${command}\` would run anything that follows it. Add the program or script, or grant the exact command.`,
    );
  }
}

/** A pasted no-break space looks like any other. */
function whyNotPlain(command: string): string {
  const odd = /[^\p{L}\p{N}\t\n -~]/u.exec(command)?.[0].codePointAt(0);
  if (odd === undefined)
    return 'this must be the plain words of one command. Grant the exact command instead.';
  const name = `U+${odd.toString(16).toUpperCase().padStart(4, '0')}`;
  return `this holds the character ${name}, which is no part of a plain word. Type it again, or put that word in quotes.`;
}

function checkDomain(domain: string, deny: boolean): void {
  if (isIP(domain) || (deny && domain === '*')) return;
  if (domain === '*')
    refuse('domain', '`*` would be the whole network. Name a host, or start the session with --network.');
  const url = domain.includes('://') ? domain : `https://${domain}`;
  const host = URL.canParse(url) ? new URL(url).hostname : '';
  const cure = `Give the host alone, as in ${host || 'example.com'}.`;
  if (domain.includes('/')) refuse('domain', `this is a URL, and a grant cannot tell paths apart. ${cure}`);
  if (/:\d+$/.test(domain)) refuse('domain', `a grant covers every port of a host. ${cure}`);
  if (/\P{ASCII}/u.test(domain) && host)
    refuse('domain', `a host is asked for by its ASCII name. Give ${host}.`);
  if (!/^(\*\.)?[\w-]+(\.[\w-]+)*\.?$/.test(domain))
    refuse(
      'domain',
      'this is not the name of a host. Give one such as example.com, or *.example.com for all below it.',
    );
  if (!deny && /^\*\.[\w-]+\.?$/.test(domain))
    refuse(
      'domain',
      `anyone can own a host under \`${domain}\`. Give more of the name, as in *.example.com.`,
    );
}

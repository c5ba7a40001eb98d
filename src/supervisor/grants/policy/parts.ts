/** Takes a request apart into what it asks for, and says what no allow grant may ever cover. */

import { isAbsolute } from 'node:path';
import { pathsOf } from '../../../model/file-change.ts';
import type { Question, RequestContent } from '../../../model/request.ts';
import { asksForConsent, asksForSecret } from '../../../model/wording.ts';
import { normalHost } from '../../../system/host-names.ts';
import type { Origin } from '../../step/surroundings.ts';
import { commandParts, startOf } from './command-parts.ts';
import { isGuarded } from './guarded-paths.ts';
import type { Part } from './match.ts';
import { callsReeve } from './programs.ts';

export interface Parts {
  parts: Part[];
  /** Why only a person may allow it. */
  forPerson: string | null;
}

export function partsOf(content: RequestContent, origin: Origin): Parts {
  const { parts, forPerson } = byKind(content, origin);
  const asksForMore = content.extras.length > 0 ? 'it also asks for something further' : null;
  return { parts, forPerson: asksForMore ?? forPerson };
}

function byKind(content: RequestContent, origin: Origin): Parts {
  const { dir, guardedPlaces, realPath } = origin;
  const resolve = (path: string) => (isAbsolute(path) ? realPath(path) : null);
  switch (content.kind) {
    case 'command': {
      const elsewhere = startOf(content, origin) ? null : 'it would run in another directory';
      return {
        parts: commandParts(content, origin),
        forPerson: callsReeve(content.command) ? 'it names reeve' : elsewhere,
      };
    }
    case 'edit': {
      const written = pathsOf(content.files);
      const real = written.flatMap((path) => resolve(path) ?? []);
      const parts = real.map((path): Part => ({ type: 'path', path }));
      if (real.length === 0 || real.length < written.length)
        return { parts, forPerson: 'it is unclear where it would write' };
      const isOff = [...real, ...written].some((path) => isGuarded(path, dir, guardedPlaces));
      return { parts, forPerson: isOff ? "it edits .git, Reeve's files or an agent's settings" : null };
    }
    case 'tool':
      return { parts: [{ type: 'tool', tool: content.tool }], forPerson: null };
    case 'domain':
      return { parts: [{ type: 'domain', domain: normalHost(content.domain) }], forPerson: null };
    case 'question':
      return {
        parts: content.questions.map(({ text }) => ({ type: 'question', text })),
        forPerson: content.questions.map(whyNotDelegated).find(Boolean) ?? null,
      };
    default:
      return { parts: [], forPerson: `no grant covers a request of the kind "${content.kind}"` };
  }
}

export function whyNotDelegated({ text, secret }: Pick<Question, 'text' | 'secret'>): string | null {
  if (secret || asksForSecret(text)) return 'it asks for a secret';
  return asksForConsent(text) ? 'it asks for consent' : null;
}

/** Ids for what a person wrote without one. They follow from its words, so that loading it again repeats nothing. */
import { createHash } from 'node:crypto';

const WORDS_LENGTH = 24;

/** The beginning of the text, in the letters that an id may have. */
export function idWords(text: string, most = WORDS_LENGTH): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = (plain.match(/[a-z0-9]+/g) ?? []).join('-');
  return words.length <= most ? words : words.slice(0, most + 1).replace(/-[^-]*$|.$/, '');
}

/** Letter case, spacing and a closing full stop make no difference. */
export function idFrom(text: string, ...context: string[]): string {
  const same = (part: string) =>
    part.normalize().toLowerCase().replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  const digest = createHash('sha256').update([text, ...context].map(same).join('\n'));
  return `${idWords(text) || 'task'}-${digest.digest('hex').slice(0, 6)}`;
}

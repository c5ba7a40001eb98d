/** A Markdown checklist as a backlog: each unticked item is a task, and a nested item comes after its parent. */
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { BacklogId, type TaskStatus, TOO_MANY_TASKS } from '../../model/backlog.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import { TOO_DEEP, type UserFile } from '../syntax.ts';
import { idFrom } from './ids.ts';

export interface ChecklistItem {
  id: string;
  /** The id of the nearest item around it that is not ticked. */
  after: string[];
  prompt: string;
  isTicked: boolean;
  line: number;
}

interface Found extends ChecklistItem {
  parent: Found | undefined;
  heading: string;
}

export type KnownTask = Pick<TaskStatus, 'id' | 'after'>;

const OWN_ID = /(?<![ \t])[ \t]*<!--\s*id:\s*(\S*?)\s*-->/i;
const BOX = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)+\[[ xX]\]\s+(\S.*)/;
const OPEN_BOX = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)+\[ \]\s/;
/** A level is indented by up to four spaces. */
const DEEP_LINE = new RegExp(`^(?:[ \\t>]|[-*+] |\\d+[.)] ){${4 * LIMITS.nesting}}\\s*\\S`);
/** What was meant for an item, and is only text to Markdown. */
const STRAY_BOX = /^[ \t]*(?:[-*+•–—]|\d+[.)])?[ \t]*(?:\[[ \t]*[xX✓✔]?[ \t]*\](?![(:[])|[☐☑☒])[ \t]*\S.*/m;

/** `known` are the tasks that the backlog has already. */
export function readChecklist({ path, text }: UserFile, known: KnownTask[]): ChecklistItem[] {
  const source = text.replace(/\r\n?/g, '\n').replace(/[\u00a0\u202f]/g, ' ');
  const lines = source.split('\n');
  const items: Found[] = [];
  const fault = (line: number, cause: string) => new Problem('failed', `${path}:${line}: ${cause}`);
  // Before the lexer, which takes minutes over such a file.
  const deep = lines.findIndex((line) => DEEP_LINE.test(line));
  if (deep >= 0) throw fault(deep + 1, TOO_DEEP);
  const excess = lines.flatMap((line, index) => (OPEN_BOX.test(line) ? index + 1 : []))[LIMITS.backlogTasks];
  if (excess) throw fault(excess, TOO_MANY_TASKS);
  /** Tokens have no positions, so each is looked for below the last item. */
  const lineWhere = (fits: (line: string) => boolean) => {
    const from = items.at(-1)?.line ?? 0;
    for (let index = from; index < lines.length; index += 1) if (fits(lines[index] ?? '')) return index + 1;
    return from || 1;
  };
  const squeezed = (words = '') => words.replace(/\s+/g, '');
  let heading = '';

  function visit(tokens: Token[], parent?: Found, isInItem = false): void {
    for (const [index, token] of (tokens as MarkedToken[]).entries()) {
      if (token.type === 'heading' && !parent) heading = token.text;
      else if (token.type === 'blockquote') visit(token.tokens, parent);
      else if (token.type === 'list')
        for (const item of token.items) visit(item.tokens, item.task ? add(item, parent) : parent, item.task);
      else if (token.type === 'paragraph' || token.type === 'text') {
        const words = isInItem && index === 0 ? token.text.replace(/.*/, '') : token.text;
        const stray = STRAY_BOX.exec(words)?.[0].trim();
        if (stray)
          throw fault(
            lineWhere((line) => line.includes(stray)),
            'this is no item of a checklist. Begin it with "- [ ] ", indented at most as far as the text above it.',
          );
      }
    }
  }

  function add(item: Tokens.ListItem, parent: Found | undefined): Found {
    const first = squeezed(item.text.split('\n')[0]);
    const line = lineWhere((each) => squeezed(BOX.exec(each)?.[1]) === first);
    const own = ownText(item);
    const id = OWN_ID.exec(own)?.[1];
    const { error } = BacklogId.optional().safeParse(id);
    if (error) throw fault(line, error.issues[0]?.message ?? '');
    const prompt = own
      .replace(OWN_ID, '')
      .replace(/(?<![ \t])[ \t]+$/gm, '')
      .trim();
    const found = { id: id ?? '', after: [], prompt, isTicked: item.checked === true, line, parent, heading };
    items.push(found);
    return found;
  }

  visit(new Lexer().blockTokens(source, []));
  nameItems(items, known);
  return items.map(({ parent, heading, ...item }) => item);
}

/** Its words with its notes, and without the items in it. */
function ownText({ tokens, task }: Tokens.ListItem): string {
  const parts = (tokens as MarkedToken[]).map((token) => {
    if (token.type !== 'list') return token.raw;
    return token.items.flatMap((item) => (hasTasks(item) ? [] : item.raw.replace(/\n?$/, '\n'))).join('');
  });
  return task ? parts.join('').replace(/^\[[ xX]\] */, '') : parts.join('');
}

function hasTasks({ task, tokens }: Tokens.ListItem): boolean {
  return (
    task || (tokens as MarkedToken[]).some((token) => token.type === 'list' && token.items.some(hasTasks))
  );
}

/**
 * An id follows from the item's first line alone, so that the item can be moved and given notes. Where several have
 * that line, the one that had the id keeps it, and the others' ids follow from their place too.
 */
function nameItems(items: Found[], known: KnownTask[]): void {
  const title = (item?: Found) => item?.prompt.split('\n')[0] ?? '';
  const knownAfter = new Map(known.map(({ id, after }) => [id, after[0]]));
  const isAround = (item: Found | undefined, id: string): boolean =>
    item !== undefined && (item.id === id || idFrom(title(item)) === id || isAround(item.parent, id));
  const placed = (item: Found, count = 0) =>
    idFrom(title(item), title(item.parent) || item.heading, `${count}`);
  const twins = new Map<string, Found[]>();
  for (const item of items.filter(({ id }) => !id)) {
    const plain = idFrom(title(item));
    twins.set(plain, [...(twins.get(plain) ?? []), item]);
  }
  for (const [plain, all] of twins) {
    const free = all.filter((item) => !knownAfter.has(placed(item)));
    const before = knownAfter.get(plain);
    const keeper = free.find(({ parent }) => (before ? isAround(parent, before) : !parent)) ?? free[0];
    const counts = new Map<string, number>();
    for (const item of all) {
      const count = counts.get(placed(item)) ?? 0;
      item.id = item === keeper ? plain : placed(item, count);
      if (item !== keeper) counts.set(placed(item), count + 1);
    }
  }
  for (const item of items) {
    const { parent } = item;
    if (parent) item.after = parent.isTicked ? parent.after : [parent.id];
  }
}

/** Marks that models write for their vendor's own interface. What they tell a reader is kept, and the rest dropped. */

const MAY_HOLD = /[\ue200-\ue206【]|:[\w-]{1,60}[{[]|<oai-mem/;
const MEMORY_TAG = '<oai-mem-citation>';
const ATTRIBUTE = /([\w-]+)=(?:"((?:\\"|[^"\n])*)"|'([^'\n]*)'|([^\s"'}]+))/g;
const MARK = new RegExp(
  [
    // Code comes first, so that a mark that is quoted in it stays.
    /(?<code>^ *(?<fence>`{3,}|~{3,})[^`\n]*\n[\s\S]*?(?:^ *\k<fence>|(?![\s\S]))|`[^`\n]+`)/,
    /<oai-mem-citation>[\s\S]*?(?:<\/oai-mem-citation>|(?![\s\S]))/,
    / ?\ue200(?<widget>[^\ue200\ue201\n]*)\ue201|[\ue203\ue204\ue206]/,
    / ?【(?<source>[^【】†\n]*)†(?<place>[^【】\n]*)】/,
    / ?:contentReference\[oaicite:\d+\]\{index=\d+\}/,
    /(?<![\w:])(?<name>:{1,3}[a-z][\w-]*)(?:\[(?<label>[^[\]\n]*)\])?\{(?<attributes>(?: *[\w-]+=(?:"(?:\\"|[^"\n])*"|'[^'\n]*'|[^\s"'}]+(?![^\s}])),?)* *)\}/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);
const UNFINISHED =
  / ?\ue200[^\ue201]*$| ?【[^】]*$|(?<!\S)(?:::?[a-z]*|(?:::[a-z]|:[a-z]+-)[\w-]*(?:[{[].*)?)$/;
const UNFINISHED_LENGTH = 2000;

type Found = Partial<
  Record<'code' | 'widget' | 'source' | 'place' | 'name' | 'label' | 'attributes', string>
>;

/** While the text `isGrowing`, a mark that has only begun is held back too. */
export function withoutPrivateMarks(text: string, isGrowing = false): string {
  const whole = MAY_HOLD.test(text) ? replaceMarks(text) : text;
  return isGrowing ? withoutUnfinished(whole) : whole;
}

function replaceMarks(text: string): string {
  let result = '';
  let position = 0;
  for (const { 0: mark, index, groups = {} } of text.matchAll(MARK)) {
    result += text.slice(position, index) + readable(mark, groups);
    position = index + mark.length;
  }
  return result + text.slice(position);
}

function readable(
  mark: string,
  { code, widget, source, place = '', name, label, attributes = '' }: Found,
): string {
  if (code) return code;
  if (widget) {
    // An entity stands in a sentence, in the place of its name.
    const entity = /^entity\ue202\["[^"]*", ?"([^"]*)"/.exec(widget)?.[1];
    return entity ? `${mark.startsWith(' ') ? ' ' : ''}${entity}` : '';
  }
  if (source?.startsWith('F:')) return ` (${located(source.slice(2), place.replaceAll('L', ''))})`;
  if (!name) return '';
  // `::max{}` and `:a{b=1}` are more likely code.
  const isDirective = name.includes('-') || (name.startsWith('::') && attributes.includes('="'));
  return isDirective ? directiveText(label, attributes) : mark;
}

/** A review's finding or a cited file is for the person. A receipt such as `::git-push{…}` is not. */
function directiveText(label: string | undefined, attributes: string): string {
  const fields = new Map(
    Array.from(attributes.matchAll(ATTRIBUTE), ([, key, quoted, single, bare]) => [
      key,
      quoted?.replaceAll('\\"', '"') ?? single ?? bare,
    ]),
  );
  const file = fields.get('file') ?? fields.get('path');
  const where = file ? located(file, fields.get('start')) : fields.get('url');
  const title = label ?? fields.get('title');
  const heading = title && where ? `${title} (${where})` : (title ?? where);
  return [heading, fields.get('body') ?? fields.get('summary')].filter(Boolean).join(': ');
}

function located(path: string, lines: string | undefined): string {
  return lines ? `${path}:${lines}` : path;
}

function withoutUnfinished(text: string): string {
  const start = Math.max(text.lastIndexOf('\n') + 1, text.length - UNFINISHED_LENGTH);
  const line = text.slice(start);
  const tag = line.lastIndexOf('<');
  const kept =
    tag >= 0 && MEMORY_TAG.startsWith(line.slice(tag)) ? line.slice(0, tag) : line.replace(UNFINISHED, '');
  return kept === line ? text : text.slice(0, start) + kept;
}

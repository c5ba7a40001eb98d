/** What needs no grant beside a granted command, as it changes neither what runs nor where that writes. */

const SWITCH = /^(0|1|true|false)?$/;
const LOCALE = /^(POSIX|C|(C|[a-z]{2}_[A-Z]{2})\.(UTF-8|utf8))$/;

const VARIABLES = new Map([
  ['CI', SWITCH],
  ['NO_COLOR', SWITCH],
  ['CLICOLOR', SWITCH],
  ['FORCE_COLOR', /^([0-3]|true|false)$/],
  ['TERM', /^(dumb|xterm(-256color)?)$/],
  ['COLUMNS', /^\d{1,4}$/],
  ['PAGER', /^cat$/],
  ['LANG', LOCALE],
  ['LC_ALL', LOCALE],
  ['TZ', /^[A-Z]\w*(\/[A-Z]\w*)*$/],
  // Not `production`, which picks another database.
  ['NODE_ENV', /^test$/],
  ['NODE_NO_WARNINGS', SWITCH],
  ['PYTHONUNBUFFERED', SWITCH],
  ['PYTHONDONTWRITEBYTECODE', SWITCH],
  ['RUST_BACKTRACE', /^(0|1|full)$/],
  ['RUST_LOG', /^(error|warn|info|debug|trace)$/],
]);

export function isHarmlessVariable(assignment: string): boolean {
  const [name = '', value = ''] = assignment.split('=');
  return VARIABLES.get(name)?.test(value) ?? false;
}

interface Filter {
  /** Options that are whole in one word. */
  flags: RegExp;
  /** Options with their value, as `-n 5`. */
  pairs?: RegExp;
  /** Its operands, none of which is a file. */
  operands?: RegExp[];
}

const ANY = /^/;
const ENDS: Filter = { flags: /^(-[nc]?\d+|-n\+\d+|--(lines|bytes)=[+-]?\d+)$/, pairs: /^-[nc] [+-]?\d+$/ };
const GREP: Filter = {
  flags: /^(-[EFPivwxcnoqhsa]+|-[EFPivwn]*[ABCm]\d+|--(line-buffered|colou?r=(never|always|auto)))$/,
  pairs: /^-[EFPivwn]*[ABCm] \d+$/,
  operands: [ANY],
};

/** Only the forms that neither write, run anything, nor open a file. */
const FILTERS = new Map<string, Filter>([
  ['head', ENDS],
  ['tail', ENDS],
  ['grep', GREP],
  ['egrep', GREP],
  ['wc', { flags: /^-[lwcmL]+$/ }],
  ['cat', { flags: /^-[nbsvetA]+$/ }],
  ['nl', { flags: /^-ba$/ }],
  ['sort', { flags: /^(-[rnuhfVbg]+|-k[\d,.nrh]+|-t.)$/, pairs: /^(-k [\d,.nrh]+|-t .)$/ }],
  ['uniq', { flags: /^-[cdui]+$/ }],
  ['cut', { flags: /^(-[cf][\d,-]+|-d.|-s)$/, pairs: /^(-[cf] [\d,-]+|-d .)$/ }],
  ['tr', { flags: /^-[dsc]+$/, operands: [ANY, ANY] }],
  ['sed', { flags: /^-n$/, operands: [/^\d+(,(\d+|\$))?p$/] }],
  // A path and no more: the language can import files and read the environment.
  ['jq', { flags: /^-[rcSM]+$/, operands: [/^(\.|(\.[A-Za-z_]\w*|\.?\[\d*\])+)$/] }],
]);

/** Whether, behind a pipe, it does nothing but read that and print. */
export function onlyFilters([program = '', ...args]: string[]): boolean {
  const filter = FILTERS.get(program);
  if (!filter) return false;
  const { flags, pairs, operands = [] } = filter;
  let given = 0;
  for (let index = 0; index < args.length; index += 1) {
    const arg = args[index] ?? '';
    if (!arg.startsWith('-')) {
      if (!operands[given++]?.test(arg)) return false;
    } else if (/^-\w+$/.test(arg) && pairs?.test(`${arg} ${args[index + 1]}`)) index += 1;
    else if (!flags.test(arg)) return false;
  }
  return true;
}

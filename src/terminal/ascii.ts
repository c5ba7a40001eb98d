const LOOKALIKES: Record<string, string> = {
  '-': '─━═┄┈╌−–—‐‑',
  '|': '│┃║┆┊╎▏▎▍▌▐',
  '>': '▸▶►›»→❯⇒↳↪⏵',
  '<': '◂◀‹«←⏎↵↶',
  '^': '▴▲↑',
  v: '▾▼↓',
  '!': '◆⚠',
  '*': '●•∙★✱',
  o: '○◦◇◌◯◐□☐',
  '+': '✓✔☑',
  x: '✗✘✕✖×☒⊘',
  '~': '✎≈↻⟳±',
  '.': '·…⋯░',
  ':': '⋮∴',
  '#': '■▣▪█▓▒',
  '=': '≡‖⏸',
  "'": '‘’',
  '"': '“”',
  ' ': '\xa0',
};
const ASCII_FOR = new Map(
  Object.entries(LOOKALIKES).flatMap(([ascii, symbols]) => [...symbols].map((symbol) => [symbol, ascii])),
);

/** The one ASCII character that stands for a glyph. */
export function toAscii(glyph: string): string {
  const known = ASCII_FOR.get(glyph);
  if (known) return known;
  const base = glyph.normalize('NFD').charAt(0);
  if (base <= '~') return base;
  return base >= '─' && base <= '╿' ? '+' : '?';
}

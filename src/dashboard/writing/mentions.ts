/** A file named in a message: `@path`, or `@"path"` if it holds a space or a quote. */

const IMAGE = /\.(?:png|jpe?g|gif|webp)$/i;
const MENTION = /(?<![^\s(])@(?:"((?:[^"\\\n]|\\.){1,4096})"|([^\s"]{1,4096}))/g;
const CLOSING_PUNCTUATION = /[.,;:!?)]{1,4}$/;
const LONGEST_PATH = 4096;

export function mention(path: string): string {
  return /[\s"]/.test(path) ? `@"${path.replace(/["\\]/g, '\\$&')}"` : `@${path}`;
}

export function mentionedImages(text: string): string[] {
  return Array.from(text.matchAll(MENTION), ([, quoted, bare = '']) =>
    quoted === undefined ? bare.replace(CLOSING_PUNCTUATION, '') : unescaped(quoted),
  ).filter((path) => IMAGE.test(path));
}

/**
 * The image that a paste names, if it holds nothing else. Terminals quote a dropped file, escape it,
 * or give a URL. A bare relative name is as likely a file that is only being talked about.
 */
export function pastedImage(paste: string): string | null {
  const text = paste.trim();
  if (text.length > LONGEST_PATH || /[\r\n]/.test(text)) return null;
  const path = /^(['"])(.*)\1$/.exec(text)?.[2] ?? fromUrl(text) ?? unescaped(text);
  const isOnePath = /^(?:~|\.\.?)?\//.test(path) && !/\s[~.]*\//.test(path);
  return isOnePath && IMAGE.test(path) ? path : null;
}

function fromUrl(text: string): string | null {
  try {
    return text.startsWith('file://') ? decodeURIComponent(new URL(text).pathname) : null;
  } catch {
    return null;
  }
}

function unescaped(text: string): string {
  return text.replace(/\\(.)/g, '$1');
}

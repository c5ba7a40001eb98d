/** A name is a path below the directory, with a character for each byte, since a file's name need be no UTF-8. */
export type Name = string;

export function toName(path: string): Name {
  return Buffer.from(path).toString('latin1');
}

/** For people. Bytes that are no UTF-8 are lost. */
export function toPath(name: Name): string {
  return Buffer.from(name, 'latin1').toString();
}

export function onDisk(directory: string, name: Name): Buffer {
  return Buffer.concat([Buffer.from(`${directory}/`), Buffer.from(name, 'latin1')]);
}

/** The directory itself is the empty name. */
export function parentOf(name: Name): Name {
  return name.slice(0, Math.max(0, name.lastIndexOf('/')));
}

export function lastPartOf(name: Name): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

export function within(folder: Name, part: string): Name {
  return folder ? `${folder}/${part}` : part;
}

/** Outermost first. */
export function foldersAbove(name: Name): Name[] {
  const parent = parentOf(name);
  return parent ? [...foldersAbove(parent), parent] : [];
}

/** As git's `-z` has it. */
export function joinFields(fields: string[]): Buffer {
  return Buffer.from(fields.map((field) => `${field}\0`).join(''), 'latin1');
}

export function splitFields(output: Buffer): string[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

import manifest from '../package.json' with { type: 'json' };

export const VERSION = manifest.version;

export interface Build {
  version: string;
  /** A digest of all that it was made from. */
  id: string;
  madeAt: number;
}

/** Defined by scripts/bundle.js. */
declare const REEVE_BUILD: Omit<Build, 'version'> | undefined;

export const BUILD: Build = {
  version: VERSION,
  ...(typeof REEVE_BUILD === 'undefined' ? { id: 'source', madeAt: 0 } : REEVE_BUILD),
};

/** The one release whose builds do not know themselves. */
export const FIRST_BUILD: Build = { version: '0.1.0', id: '', madeAt: 0 };

export function compareBuilds(build: Build, other: Build): 'older' | 'same' | 'newer' {
  if (build.id === other.id) return 'same';
  const order = build.version.localeCompare(other.version, 'en', { numeric: true });
  return (order || build.madeAt - other.madeAt) < 0 ? 'older' : 'newer';
}

export function describeBuild({ version, id }: Build): string {
  return id ? `${version} (build ${id})` : version;
}

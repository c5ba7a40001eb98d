/** The words for a session's environment variables. Only their names are ever shown. Not yet cleaned. */
import type { Session } from './session.ts';

const MOST_NAMES = 40;

export function listVariables(names: string[]): string {
  const rest = names.length - MOST_NAMES;
  return names.slice(0, MOST_NAMES).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export function describeLostVariables({ id, lostVariables = [] }: Session): string {
  return (
    `These variables were lost when the supervisor ended, and what is started from now on lacks them: ${listVariables(lostVariables)}. ` +
    `To give them back, run \`reeve resume ${id}\` in a shell that has them; add --env if their values have changed.`
  );
}

export function describeBorrowing({ id }: Session): string {
  return (
    'This session has no variables of its own on record, so it runs with those of the client that started the supervisor. ' +
    `To give it its own, run \`reeve resume ${id} --env\` in its project.`
  );
}

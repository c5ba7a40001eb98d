/** The entry of the bundle that holds every command. bin/reeve.js has quicker ones for two of them. */

import { runCommand } from '../src/cli/core/output.ts';
import { runProgram } from '../src/cli/program.ts';

/** Exported for the tests, which run many commands in one process. */
export function main(): void {
  runCommand((args) => runProgram(args, () => import('./App.tsx')));
}

main();

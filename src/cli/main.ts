/** The entry of the bundle that holds every command. bin/reeve.js has quicker ones for two of them. */
import { runCommand } from './core/output.ts';
import { runProgram } from './program.ts';

runCommand(runProgram);

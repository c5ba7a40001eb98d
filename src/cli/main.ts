/** The entry of the bundle. It loads as little as it can: the dashboard need not wait for the command line. */
import { reportFailure } from './output.ts';

const args = process.argv.slice(2);

// A reader that has seen enough, as `head` does, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') process.exit();
});

try {
  if (args.length === 0) await (await import('./open-dashboard.ts')).openDashboard();
  else await (await import('./program.ts')).runProgram(args);
} catch (error) {
  reportFailure(error, args.includes('--json'));
}
